// What the games share. Where they stop on a failure, a real game would log it and go on.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "wayline/client.h"

namespace example {

inline void Require(bool condition, std::string_view complaint) {
  if (condition) return;
  std::cerr << complaint << "\n";
  std::_Exit(EXIT_FAILURE);
}

inline void RequireOk(const absl::Status& status) { Require(status.ok(), status.ToString()); }

template <typename T>
T ValueOf(absl::StatusOr<T> result) {
  RequireOk(result.status());
  return *std::move(result);
}

// The game's own knowledge of its walls, against which it checks what the server says.
class Board {
 public:
  Board(int width, int height, int floors = 1)
      : width_(width), height_(height), floors_(floors), blocked_(width * height * floors) {}

  bool IsOpen(wayline::Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.floor >= 0 && cell.x < width_ && cell.y < height_ &&
           cell.floor < floors_ && !blocked_[IndexOf(cell)];
  }

  void Block(wayline::Rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) blocked_[IndexOf({x, y, rect.floor})] = 1;
    }
  }

  // Makes it an ephemeral map, and returns a name for it that no other run shares.
  std::string Put(const wayline::Client& client, const std::string& prefix) const {
    wayline::v1::PutMapHeader map;
    map.set_name(prefix + "-" + std::to_string(std::random_device()()));
    *map.mutable_lifetime() = wayline::Ephemeral();
    map.mutable_layout()->set_width(width_);
    map.mutable_layout()->set_height(height_);
    map.mutable_layout()->set_floors(floors_);
    // Without a legend, terrain 0 is open and 1 is blocked.
    return ValueOf(client.PutMap(map, blocked_)).name();
  }

 private:
  int IndexOf(wayline::Cell cell) const {
    return (cell.floor * height_ + cell.y) * width_ + cell.x;
  }

  int width_;
  int height_;
  int floors_;
  std::vector<std::uint8_t> blocked_;
};

class Ticker {
 public:
  explicit Ticker(std::chrono::milliseconds period) : period_(period) {}

  void WaitForNextTick() { std::this_thread::sleep_until(next_ += period_); }

 private:
  std::chrono::milliseconds period_;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now();
};

}  // namespace example
