#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "server/spaces/bit_grid.h"
#include "server/spaces/profile.h"
#include "server/world/cell.h"
#include "server/world/topology.h"

// A direction is a position in kSteps, and a set of directions is a byte with a bit for each.

namespace wayline::server {

constexpr int Opposite(int direction) { return direction ^ 4; }

// Row by row around a cell. Within a function, it would be built anew for each call.
inline constexpr std::array<int, 9> kDirectionsAround = {7, 0, 1, 6, 0, 2, 5, 4, 3};

// The direction of a step, which must be one of kSteps.
constexpr int DirectionOf(Cell step) { return kDirectionsAround[3 * step.y + step.x + 4]; }

// Calls visit(direction) for each of a set. Those along the axes come first, so that searches which
// ignore costs do not zigzag.
template <typename Visit>
void ForEachDirection(unsigned directions, Visit visit) {
  for (unsigned left = (directions & 0x55) | (directions & 0xaa) << 8; left != 0;
       left &= left - 1) {
    visit(std::countr_zero(left) & 7);
  }
}

// How the cells of a grid adjoin: which are neighbours, and what a straight run is. It knows no
// map, and is cheap to copy.
//
// A hex's six neighbours are among the eight kSteps: the four along the axes, and two diagonals
// that depend on whether its row or column is a shifted one. So squares and hexes differ only in
// their tables, and one loop serves both.
class Lattice {
 public:
  // Hexes ignore `diagonal`.
  Lattice(Topology topology, Diagonal diagonal);

  bool hex() const { return shift_mask_ != Cell{}; }
  // Of hexes: whether it is columns that are shifted, and not rows.
  bool shifts_columns() const { return shift_mask_.x != 0; }
  // Whether the cell is in a row or column of hexes that is shifted by half a cell.
  bool IsShifted(Cell cell) const {
    return (((cell.x + even_) & shift_mask_.x) | ((cell.y + even_) & shift_mask_.y)) != 0;
  }

  // The directions of the legal steps from an open position. A step is legal both ways or neither.
  unsigned LegalSteps(const BitGrid& open, Cell from) const {
    return legal_[IsShifted(from) ? 1 : 0][open.NineCellsAround(from)];
  }
  // For the 32 cells from `first` rightward, by direction: a bit for each that is open and has that
  // step.
  void LegalStepsAlongRow(const BitGrid& open, Cell first, std::span<std::uint32_t, 8> legal) const;
  // The directions of the steps on open ground.
  unsigned Neighbours(Cell cell) const { return legal_[IsShifted(cell) ? 1 : 0].back(); }
  double Length(int direction) const { return lengths_[direction & 1]; }

  // Coordinates in which each run repeats one offset: axial ones for hexes, and for squares their
  // own. These and the rest take cells on the sheet or within kFarthestCoordinate of it.
  Cell ToAxial(Cell cell) const { return cell - Skew(cell); }
  Cell FromAxial(Cell axial) const { return axial + Skew(axial); }

  // Whether `to` lies straight ahead of `from` in one of the eight or six directions.
  bool IsRun(Cell from, Cell to) const;
  // Of a run: equal for two of them exactly when they point the same way, and zero if it is empty.
  Cell Heading(Cell from, Cell to) const { return StepToward(ToAxial(from), ToAxial(to)); }
  // Where a run has got to after some steps.
  Cell NextOnRun(Cell from, Cell to, int steps = 1) const {
    return FromAxial(ToAxial(from) + Heading(from, to) * steps);
  }
  // The fewest steps on open ground, diagonal ones allowed.
  int StepsBetween(Cell a, Cell b) const {
    const Cell gap = ToAxial(a) - ToAxial(b);
    return std::max({std::abs(gap.x), std::abs(gap.y), hex() ? std::abs(gap.x + gap.y) : 0});
  }
  // Of the segment between two centres. Neighbouring hexes are 1 apart.
  double LineLength(Cell a, Cell b) const;

 private:
  // By the nine cells around a position, as BitGrid gives them.
  using LegalByAround = std::array<std::uint8_t, 512>;

  // How far the shifted rows or columns up to this cell's have moved it. ToAxial keeps the
  // coordinate that this reads.
  Cell Skew(Cell cell) const {
    return {((cell.y + even_) >> 1) * shift_mask_.y, ((cell.x + even_) >> 1) * shift_mask_.x};
  }

  const LegalByAround* legal_;  // Two: for a cell that is not shifted, and for one that is.
  std::array<double, 2> lengths_;
  Cell shift_mask_;  // 1 in the coordinate whose parity shifts a hex.
  int even_;         // 1 if the even rows or columns are shifted.
};

// How far off a map of hexes or floors a query may name a cell, so that no sum overflows.
inline constexpr int kFarthestCoordinate = 1'000'000;

}  // namespace wayline::server
