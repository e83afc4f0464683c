#pragma once

#include <cmath>

#include "server/spaces/mesh/geometry.h"

namespace wayline::server {

int OrientationWithoutRounding(Point2 from, Point2 through, Point2 point);

// 1 if `point` is left of the line from `from` through `through`, -1 if it is right, and 0 if it is
// on it. It is exact, so no two answers contradict each other, however nearly in line the points.
[[gnu::always_inline]] inline int Orientation(Point2 from, Point2 through, Point2 point) {
  // Shewchuk's bound on what rounding can do to this determinant.
  constexpr double kRelativeError = 3.34e-16;
  const double left = (through.x - from.x) * (point.z - from.z);
  const double right = (through.z - from.z) * (point.x - from.x);
  if (std::abs(left - right) > kRelativeError * (std::abs(left) + std::abs(right))) [[likely]] {
    return left > right ? 1 : -1;
  }
  return left == 0 && right == 0 ? 0 : OrientationWithoutRounding(from, through, point);
}

}  // namespace wayline::server
