#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/model/point.h"

namespace wayline::viewer {

// Calls `visit(index, height)` for each pixel of an image whose centre is in the triangle.
// Triangles that share an edge leave no gap along it, since both work it out from its upper end.
template <typename Visit>
void ScanTriangle(std::array<Point, 3> corners, int width, int height, Visit visit) {
  if (corners[1].y < corners[0].y) std::swap(corners[0], corners[1]);
  if (corners[2].y < corners[1].y) std::swap(corners[1], corners[2]);
  if (corners[1].y < corners[0].y) std::swap(corners[0], corners[1]);
  const auto& [top, middle, bottom] = corners;
  const auto first_from = [](double place, int count) {
    return static_cast<int>(std::clamp<double>(std::ceil(place - 0.5), 0, count));
  };
  const int end_row = first_from(bottom.y, height);
  for (int row = first_from(top.y, height); row < end_row; ++row) {
    const double y = row + 0.5;
    const auto along = [y](Point from, Point to) {
      return Between(from, to, (y - from.y) / (to.y - from.y));
    };
    Point left = along(top, bottom);
    Point right = y < middle.y ? along(top, middle) : along(middle, bottom);
    if (right.x < left.x) std::swap(left, right);
    if (!(left.x < right.x)) continue;
    const double slope = (right.height - left.height) / (right.x - left.x);
    const int end_column = first_from(right.x, width);
    for (int column = first_from(left.x, width); column < end_column; ++column) {
      visit(row * width + column, left.height + slope * (column + 0.5 - left.x));
    }
  }
}

}  // namespace wayline::viewer
