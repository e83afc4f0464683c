#pragma once

#include <span>
#include <vector>

#include "wayline/cells.h"

namespace wayline::viewer {

// In cells on a map, or in pixels from the top left of the view. Square (x, y) spans x to x + 1.
struct Point {
  double x = 0;
  double y = 0;
  int floor = 0;

  friend bool operator==(const Point&, const Point&) = default;
};

inline Point ToPoint(const v1::Vector2& vector, int floor = 0) {
  return {vector.x(), vector.y(), floor};
}

// These two are for squares; Grid has them for any map.
// The centre of a unit of `size` cells a side whose position is `cell`.
inline Point CenterOf(Cell cell, int size = 1) {
  return {cell.x + size / 2.0, cell.y + size / 2.0, cell.floor};
}

inline std::vector<Point> CentersOf(std::span<const Cell> cells, int size = 1) {
  std::vector<Point> points;
  points.reserve(cells.size());
  for (const Cell cell : cells) points.push_back(CenterOf(cell, size));
  return points;
}

}  // namespace wayline::viewer
