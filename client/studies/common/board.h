#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/report/figure.h"
#include "wayline/map_data.h"

namespace wayline::studies {

enum class Direction { kUp, kRight, kDown, kLeft };

inline constexpr std::array kDirections = {Direction::kUp, Direction::kRight, Direction::kDown,
                                           Direction::kLeft};

inline Cell Neighbour(Cell cell, Direction direction) {
  constexpr Cell kSteps[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
  const Cell step = kSteps[static_cast<int>(direction)];
  return {cell.x + step.x, cell.y + step.y};
}

inline Direction Reverse(Direction direction) {
  return kDirections[(static_cast<int>(direction) + 2) % kDirections.size()];
}

// "3,4 5,6 and 7 more", for a message.
std::string ListCells(std::span<const Cell> cells);

// A game's own copy of the map that it plays on.
class Board {
 public:
  explicit Board(MapData map);
  // One ASCII character a cell, and `#` for a wall. The rows must be of one length.
  static Board Draw(std::span<const std::string_view> rows);

  const MapData& map() const { return map_; }
  const std::string& name() const { return map_.info.name(); }
  int width() const { return width_; }
  int height() const { return height_; }
  std::size_t size() const { return open_.size(); }

  // `cell` must be on the map.
  std::size_t Index(Cell cell) const { return static_cast<std::size_t>(cell.y) * width_ + cell.x; }
  bool IsOpen(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ && open_[Index(cell)];
  }

  // The open cells that bear one of `symbols`, row by row.
  std::vector<Cell> Find(std::string_view symbols) const;
  // As Find, but it is an error if a symbol marks no open cell.
  absl::StatusOr<std::vector<Cell>> FindEach(std::string_view symbols) const;
  std::vector<Cell> OpenCells() const;

  // For queries about a walker who steps in four directions, and to whom all open cells are alike.
  v1::Group WalkerGroup() const;

  // The walls, with nothing drawn over them yet.
  GridPlot Plot(std::string title) const;

 private:
  std::vector<Cell> FindTerrains(const std::vector<bool>& wanted) const;

  MapData map_;
  int width_;
  int height_;
  std::vector<bool> open_;
};

// A route through the centres of `cells`.
GridPlot::Route RouteThrough(std::string name, std::span<const Cell> cells);

}  // namespace wayline::studies
