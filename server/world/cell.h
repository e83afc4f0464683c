#pragma once

#include <array>
#include <utility>

namespace wayline::server {

// (0, 0) is the top-left cell; x grows right and y down. Also used for the offset of a step.
struct Cell {
  int x = 0;
  int y = 0;

  friend constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Cell operator*(Cell a, int times) { return {a.x * times, a.y * times}; }
  friend constexpr bool operator==(Cell, Cell) = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Cell cell) {
    return Hash::combine(std::move(hash), cell.x, cell.y);
  }
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  constexpr bool Contains(Cell cell) const {
    return cell.x >= x && cell.y >= y && cell.x - x < width && cell.y - y < height;
  }
  bool operator==(const Rect&) const = default;
};

// Clockwise from north, so the odd ones are the diagonals.
inline constexpr std::array<Cell, 8> kSteps = {
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

// The step that leads from `from` toward `to`, diagonal while both coordinates differ.
constexpr Cell StepToward(Cell from, Cell to) {
  return {(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

// Safe for any two cells, on the map or off it.
constexpr double SquaredDistance(Cell a, Cell b) {
  const double dx = static_cast<double>(a.x) - b.x;
  const double dy = static_cast<double>(a.y) - b.y;
  return dx * dx + dy * dy;
}

}  // namespace wayline::server
