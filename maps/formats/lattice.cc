#include "maps/formats/lattice.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace wayline::maps {
namespace {

int FloorToCell(double position) {
  constexpr double kFar = 1e9;
  return static_cast<int>(std::isnan(position) ? kFar
                                               : std::clamp(std::floor(position), -kFar, kFar));
}

}  // namespace

Point Lattice::CentreOf(Cell cell) const {
  const bool right = ShiftsRows(topology) && IsShifted(topology, cell.y);
  const bool down = ShiftsColumns(topology) && IsShifted(topology, cell.x);
  return {cell.x + (right ? 1 : 0.5), cell.y + (down ? 1 : 0.5)};
}

Cell Lattice::CellAt(Point point) const {
  if (ShiftsColumns(topology)) {
    const Cell swapped = Transposed().CellAt({point.y, point.x});
    return {swapped.y, swapped.x};
  }
  const auto in_row = [&](int y) {
    return Cell{FloorToCell(point.x - (IsShifted(topology, y) ? 0.5 : 0)), y};
  };
  const Cell cell = in_row(FloorToCell(point.y));
  if (topology == Topology::kSquare) return cell;
  // The hex is `tip` high in its middle and 1 - `tip` at its sides. Beyond lies the next row.
  const Point centre = CentreOf(cell);
  const double reach = std::lerp(tip, 1 - tip, 2 * std::abs(point.x - centre.x));
  if (std::abs(point.y - centre.y) <= reach) return cell;
  return in_row(point.y < centre.y ? cell.y - 1 : cell.y + 1);
}

std::span<const Cell> Lattice::StepsFrom(Cell cell) const {
  using Six = std::array<Cell, 6>;
  static constexpr std::array<Cell, 8> kSquare = {
      {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
  static constexpr Six kRight = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {1, -1}}};
  static constexpr Six kLeft = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {-1, 1}, {-1, -1}}};
  static constexpr Six kDown = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}}};
  static constexpr Six kUp = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, -1}, {-1, -1}}};
  if (ShiftsRows(topology)) return IsShifted(topology, cell.y) ? kRight : kLeft;
  if (ShiftsColumns(topology)) return IsShifted(topology, cell.x) ? kDown : kUp;
  return kSquare;
}

Lattice Lattice::Transposed() const {
  if (topology == Topology::kSquare) return *this;
  return {HexTopology(/*rows=*/!ShiftsRows(topology), /*odd=*/IsShifted(topology, 1)), tip};
}

}  // namespace wayline::maps
