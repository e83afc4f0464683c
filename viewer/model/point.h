#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "wayline/cells.h"
#include "wayline/vectors.h"

namespace wayline::viewer {

// In cells on a map, or in pixels from the top left of the view. Square (x, y) spans x to x + 1.
// On a mesh, `x` and `y` are the world's x and z, and `height` is its y.
struct Point {
  double x = 0;
  double y = 0;
  int floor = 0;
  double height = 0;

  friend bool operator==(const Point&, const Point&) = default;
};

inline Point ToPoint(const v1::Vector2& vector, int floor = 0) {
  return {vector.x(), vector.y(), floor};
}

inline Point ToPoint(Vector3 vector) { return {vector.x, vector.z, 0, vector.y}; }
inline Point ToPoint(const v1::Vector3& vector) { return ToPoint(ToVector(vector)); }
inline Vector3 InWorld(Point point) { return {point.x, point.height, point.y}; }
inline void SetPoint(v1::Vector3* message, Point point) { SetVector(message, InWorld(point)); }

inline std::vector<Point> ToPoints(std::span<const Vector3> vectors) {
  std::vector<Point> points;
  points.reserve(vectors.size());
  for (const Vector3 vector : vectors) points.push_back(ToPoint(vector));
  return points;
}

// On the floor of `to`.
inline Point Between(Point from, Point to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, to.floor,
          from.height + (to.height - from.height) * share};
}

// Seen from above.
inline double Distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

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
