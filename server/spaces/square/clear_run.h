#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "server/spaces/bit_grid.h"
#include "server/spaces/profile.h"
#include "server/spaces/square/step_length.h"

namespace wayline::server {

// Whether row `y` is open from `a` to `b`, both included and in either order.
inline bool IsRunClear(const BitGrid& open, int y, int a, int b) {
  const int first = std::min(a, b);
  const int last = std::max(a, b);
  const std::uint64_t* row = open.Row(y);
  std::uint64_t wanted = ~std::uint64_t{0} << (first & 63);
  for (int word = first >> 6; word < last >> 6; ++word) {
    if ((~row[word] & wanted) != 0) return false;
    wanted = ~std::uint64_t{0};
  }
  return (~row[last >> 6] & wanted & ~std::uint64_t{0} >> (63 - (last & 63))) == 0;
}

// For one step or more. A strict diagonal step needs a square of four open cells, so each row of
// the run needs three in a line, and its first and last rows two.
inline bool IsStrictDiagonalClear(const BitGrid& open, Cell from, Cell step, int steps) {
  const auto has = [&](unsigned wanted) {
    return (open.ThreeCells(from.x - 1, from.y) & wanted) == wanted;
  };
  constexpr unsigned kLeftTwo = 0b011;
  constexpr unsigned kRightTwo = 0b110;
  if (!has(step.x > 0 ? kRightTwo : kLeftTwo)) return false;
  for (from = from + step; --steps > 0; from = from + step) {
    if (!has(kLeftTwo | kRightTwo)) return false;
  }
  return has(step.x > 0 ? kLeftTwo : kRightTwo);
}

// Whether the path from the open position `from` through its Elbow to `to` can be walked, by strict
// diagonals or none. `columns` is `rows` with x and y swapped.
template <bool Diagonals>
[[gnu::flatten]] bool IsElbowClear(const BitGrid& rows, const BitGrid& columns, Cell from,
                                   Cell to) {
  const Cell elbow = Elbow<Diagonals>(from, to);
  if (!(elbow.y == to.y ? IsRunClear(rows, to.y, elbow.x, to.x)
                        : IsRunClear(columns, to.x, elbow.y, to.y))) {
    return false;
  }
  if (!Diagonals) return IsRunClear(columns, from.x, from.y, elbow.y);
  return from == elbow ||
         IsStrictDiagonalClear(rows, from, StepToward(from, elbow), std::abs(elbow.x - from.x));
}

}  // namespace wayline::server
