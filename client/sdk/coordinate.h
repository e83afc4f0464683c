#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace wayline::internal {

// A whole number as a cell's coordinate. What is too large, and NaN, lie off every map.
inline int ToCoordinate(double value) {
  constexpr double kLimit = std::numeric_limits<int>::max();
  return static_cast<int>(std::isnan(value) ? -kLimit : std::clamp(value, -kLimit, kLimit));
}

}  // namespace wayline::internal
