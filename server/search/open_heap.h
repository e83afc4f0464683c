#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/numeric/int128.h"
#include "server/search/workspace.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {

// Cells by lowest priority, then by highest cost so far, which on open ground follows one of many
// equal paths to its end. A four-way heap of single 128-bit keys, so that comparing takes no
// branch. There is no decrease-key: push again, and skip the outdated entry when it comes up.
class OpenHeap {
 public:
  bool empty() const { return keys_.empty(); }
  std::size_t size() const { return keys_.size(); }
  void Clear() { keys_.clear(); }
  std::size_t bytes() const { return BytesOf(keys_); }
  void Trim() { TrimList(keys_); }

  void Push(Cell cell, double priority, double cost) {
    const Key key =
        absl::MakeUint128(Ordered(priority), Rank(cost) << 32 | PackedCell(cell).bits());
    keys_.push_back(key);
    Raise(keys_.size() - 1, key);
  }

  Cell top() const { return PackedCell::FromBits(static_cast<std::uint32_t>(keys_[0])).Unpack(); }
  // Whether the top entry was pushed with this cost, as far as a float can tell.
  bool TopHasCost(double cost) const { return absl::Uint128Low64(keys_[0]) >> 32 == Rank(cost); }

  void Pop() {
    const Key last = keys_.back();
    keys_.pop_back();
    const std::size_t count = keys_.size();
    if (count == 0) return;
    // The last key nearly always belongs at the bottom, so sink the hole all the way first.
    std::size_t hole = 0;
    for (std::size_t first = 1; first < count; first = 4 * hole + 1) {
      std::size_t least = first;
      if (first + 4 <= count) {
        const std::size_t left = first + (keys_[first + 1] < keys_[first]);
        const std::size_t right = first + 2 + (keys_[first + 3] < keys_[first + 2]);
        least = left + (right - left) * (keys_[right] < keys_[left]);
      } else {
        least = std::min_element(keys_.begin() + first, keys_.end()) - keys_.begin();
      }
      keys_[hole] = keys_[least];
      hole = least;
    }
    Raise(hole, last);
  }

 private:
  using Key = absl::uint128;

  // Bits that sort as the number does, whatever its sign.
  static std::uint64_t Ordered(double number) {
    const auto bits = std::bit_cast<std::int64_t>(number);
    return static_cast<std::uint64_t>(bits ^ (bits >> 63 | INT64_MIN));
  }
  static std::uint64_t Rank(double cost) {
    return ~std::bit_cast<std::uint32_t>(static_cast<float>(cost));
  }

  void Raise(std::size_t hole, Key key) {
    while (hole > 0 && key < keys_[(hole - 1) / 4]) {
      keys_[hole] = keys_[(hole - 1) / 4];
      hole = (hole - 1) / 4;
    }
    keys_[hole] = key;
  }

  std::vector<Key> keys_;
};

}  // namespace wayline::server
