#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "server/spaces/bit_grid.h"
#include "server/spaces/profile.h"

namespace wayline::server {
namespace steps_internal {

// Straight steps come first, so that searches which ignore costs do not zigzag.
inline constexpr std::array<Cell, 8> kOrder = {
    {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}};

// By diagonal rule and by the nine cells around a position: a bit for each legal step of kOrder.
inline constexpr auto kLegal = [] {
  constexpr std::array<int, 4> kOpenSidesNeeded = {3, 2, 1, 0};
  std::array<std::array<std::uint8_t, 512>, 4> table = {};
  for (int rule = 0; rule < 4; ++rule) {
    for (int around = 0; around < 512; ++around) {
      const auto open = [around](int x, int y) { return around >> (3 * y + x + 4) & 1; };
      for (int i = 0; i < 8; ++i) {
        const auto [x, y] = kOrder[i];
        if (i < 4 || open(x, 0) + open(0, y) >= kOpenSidesNeeded[rule]) {
          table[rule][around] |= open(x, y) << i;
        }
      }
    }
  }
  return table;
}();

// The cells from x - 1 to x + 1.
inline unsigned ThreeCells(const BitGrid& open, int x, int y) {
  static_assert(std::endian::native == std::endian::little);
  std::uint16_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const char*>(open.Row(y)) + ((x - 1) >> 3), sizeof bits);
  return bits >> ((x - 1) & 7) & 7;
}

}  // namespace steps_internal

inline constexpr const std::array<Cell, 8>& kStepOrder = steps_internal::kOrder;

// A bit for each step of kStepOrder that CanStep allows from an open position, from three loads.
inline unsigned LegalSteps(const BitGrid& open, Diagonal rule, Cell from) {
  using steps_internal::ThreeCells;
  const unsigned around = ThreeCells(open, from.x, from.y - 1) |
                          ThreeCells(open, from.x, from.y) << 3 |
                          ThreeCells(open, from.x, from.y + 1) << 6;
  return steps_internal::kLegal[static_cast<int>(rule)][around];
}

// Calls visit(next, is_diagonal) for each legal step from an open position: up, right, down, left,
// then the diagonals.
template <typename Visit>
void ForEachStep(const BitGrid& open, Diagonal rule, Cell from, Visit visit) {
  for (unsigned legal = LegalSteps(open, rule, from); legal != 0; legal &= legal - 1) {
    const int i = std::countr_zero(legal);
    visit(from + kStepOrder[i], i >= 4);
  }
}

}  // namespace wayline::server
