#include "server/spaces/lattice.h"

#include <cmath>
#include <numbers>

namespace wayline::server {
namespace {

using LegalTable = std::array<std::uint8_t, 512>;

constexpr unsigned kAlongAxes = 0x55;
constexpr unsigned kNorthEast = 1 << 1;
constexpr unsigned kSouthEast = 1 << 3;
constexpr unsigned kSouthWest = 1 << 5;
constexpr unsigned kNorthWest = 1 << 7;

// Steps along the axes, and those of `diagonals` that have enough open cells beside them.
constexpr LegalTable MakeLegalTable(unsigned diagonals, int open_sides_needed) {
  LegalTable table = {};
  for (int around = 0; around < 512; ++around) {
    const auto open = [around](int x, int y) { return around >> (3 * y + x + 4) & 1; };
    for (int direction = 0; direction < 8; ++direction) {
      const auto [x, y] = kSteps[direction];
      if ((kAlongAxes >> direction & 1) != 0 ||
          ((diagonals >> direction & 1) != 0 && open(x, 0) + open(0, y) >= open_sides_needed)) {
        table[around] |= open(x, y) << direction;
      }
    }
  }
  return table;
}

// By Diagonal. No square is shifted, so each needs only one table.
constexpr std::array kSquareTables = {MakeLegalTable(0, 0), MakeLegalTable(~kAlongAxes, 2),
                                      MakeLegalTable(~kAlongAxes, 1),
                                      MakeLegalTable(~kAlongAxes, 0)};
constexpr std::array kShiftedRowTables = {MakeLegalTable(kNorthWest | kSouthWest, 0),
                                          MakeLegalTable(kNorthEast | kSouthEast, 0)};
constexpr std::array kShiftedColumnTables = {MakeLegalTable(kNorthWest | kNorthEast, 0),
                                             MakeLegalTable(kSouthWest | kSouthEast, 0)};

}  // namespace

Lattice::Lattice(Topology topology, Diagonal diagonal)
    : legal_(&kSquareTables[static_cast<int>(diagonal)]),
      lengths_{1, IsHex(topology) ? 1 : std::numbers::sqrt2},
      even_(topology == Topology::kHexEvenR || topology == Topology::kHexEvenQ ? 1 : 0) {
  if (!IsHex(topology)) return;
  const bool rows = topology == Topology::kHexOddR || topology == Topology::kHexEvenR;
  legal_ = rows ? kShiftedRowTables.data() : kShiftedColumnTables.data();
  shift_mask_ = rows ? Cell{0, 1} : Cell{1, 0};
}

void Lattice::LegalStepsAlongRow(const BitGrid& open, Cell first,
                                 std::span<std::uint32_t, 8> legal) const {
  const auto row = [&](int y) { return open.CellsFrom<std::uint64_t>(first.x - 1, first.y + y); };
  const std::array<std::uint64_t, 3> rows = {row(-1), row(0), row(1)};
  const auto beside = [&](int x, int y) -> std::uint32_t { return rows[1 + y] >> (1 + x); };
  // The table tells the rule: whether a diagonal passes one closed side, and two.
  constexpr unsigned kAllOpen = 0b111'111'111;
  constexpr unsigned kOneSideClosed = 0b111'111'101;
  constexpr unsigned kBothSidesClosed = 0b111'110'101;
  const auto passes = [&](unsigned around) -> std::uint32_t {
    return hex() || (legal_[0][around] & kNorthWest) != 0 ? ~0U : 0;
  };
  const std::uint32_t one_will_do = passes(kOneSideClosed);
  const std::uint32_t none_will_do = passes(kBothSidesClosed);
  const unsigned of_first = legal_[IsShifted(first) ? 1 : 0][kAllOpen];
  const unsigned of_second = legal_[IsShifted(first + Cell{1, 0}) ? 1 : 0][kAllOpen];
#pragma GCC unroll 8
  for (int direction = 0; direction < 8; ++direction) {
    const auto [x, y] = kSteps[direction];
    legal[direction] = beside(0, 0) & beside(x, y);
    if (direction % 2 == 0) continue;
    constexpr std::uint32_t kEveryOther = 0x5555'5555;
    legal[direction] &=
        (of_first >> direction & 1) * kEveryOther | (of_second >> direction & 1) * ~kEveryOther;
    legal[direction] &= (beside(x, 0) & beside(0, y)) |
                        ((beside(x, 0) | beside(0, y)) & one_will_do) | none_will_do;
  }
}

bool Lattice::IsRun(Cell from, Cell to) const {
  const std::int64_t across = std::int64_t{ToAxial(to).x} - ToAxial(from).x;
  const std::int64_t down = std::int64_t{ToAxial(to).y} - ToAxial(from).y;
  return across == 0 || down == 0 || across == -down || (across == down && !hex());
}

double Lattice::LineLength(Cell a, Cell b) const {
  if (!hex()) return std::sqrt(SquaredDistance(a, b));
  const Cell gap = ToAxial(a) - ToAxial(b);
  const double q = gap.x;
  const double r = gap.y;
  return std::sqrt(q * q + q * r + r * r);
}

}  // namespace wayline::server
