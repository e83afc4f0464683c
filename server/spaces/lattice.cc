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
