// Hex grids. A Cell holds the column and the row that an editor shows, which are called offset
// coordinates. Geometry is simpler in axial ones. All of this holds for negative cells too.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "wayline/cells.h"

namespace wayline {

// Along one axis q changes, along another r, and along the third both, in opposite ways. In the
// "-r" layouts r is the row; in the "-q" layouts q is the column. Cell (0, 0) is (0, 0).
struct Axial {
  int q = 0;
  int r = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend auto operator<=>(const Axial&, const Axial&) = default;
};

bool IsHex(v1::Topology topology);
// Whether the hexes are pointed at the top, with every other row shifted. Otherwise they are flat
// there, and columns are shifted.
bool HasShiftedRows(v1::Topology topology);

// `topology` must be one of hexes for the rest.

Axial ToAxial(v1::Topology topology, Cell cell);
Cell ToOffset(v1::Topology topology, Axial hex, int floor = 0);
// The hex that holds a point given in fractional axial coordinates.
Axial NearestHex(double q, double r);

// In steps, over open ground and whatever the floors.
std::int64_t HexDistance(v1::Topology topology, Cell from, Cell to);
// In order round the cell, on its floor.
std::array<Cell, 6> HexNeighbours(v1::Topology topology, Cell cell);

}  // namespace wayline
