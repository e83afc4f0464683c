#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "server/world/cell.h"

namespace wayline::server {

// The lengths of steps as whole numbers, for searches of ground that costs the same everywhere.
// Their ratio is a convergent of √2, so it ranks two paths as √2 does unless their counts of
// diagonal steps differ by 13,860 or more, and even then to within 2 parts in 10^9.
inline constexpr std::uint32_t kStraightLength = 13'860;
inline constexpr std::uint32_t kDiagonalLength = 19'601;

// The length of a shortest path on an empty map. Both cells must be on the map.
template <bool Diagonals>
constexpr std::uint32_t OpenLength(Cell a, Cell b) {
  const std::uint32_t dx = std::abs(a.x - b.x);
  const std::uint32_t dy = std::abs(a.y - b.y);
  const std::uint32_t along_axes = (dx + dy) * kStraightLength;
  if (!Diagonals) return along_axes;
  return along_axes - std::min(dx, dy) * (2 * kStraightLength - kDiagonalLength);
}

// Where the two-legged shortest path from `from` to `to` turns. Its first leg is the diagonal one,
// or without diagonals the vertical one. Either leg may be empty.
template <bool Diagonals>
constexpr Cell Elbow(Cell from, Cell to) {
  if (!Diagonals) return {from.x, to.y};
  return from + StepToward(from, to) * std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
}

}  // namespace wayline::server
