#pragma once

#include <span>

#include "maps/formats/cell.h"
#include "maps/formats/geometry.h"
#include "maps/formats/topology.h"

namespace wayline::maps {

// The cells of a grid as shapes in a plane where columns are one unit apart, and so are rows. The
// centre of a cell that is not shifted is at (x + 0.5, y + 0.5).
struct Lattice {
  Topology topology = Topology::kSquare;
  // From a hex's centre to the tip that reaches into the next row or column. This is a regular one.
  double tip = 2.0 / 3;

  Point CentreOf(Cell cell) const;

  // A point on the edge between two squares belongs to the one to the right or below. Points that
  // are absurdly far, or no numbers, give a cell far off any map.
  Cell CellAt(Point point) const;

  // What to add to `cell` for each cell that touches it: eight squares, or six hexes.
  std::span<const Cell> StepsFrom(Cell cell) const;

  // The same with x and y swapped, which turns shifted columns into shifted rows.
  Lattice Transposed() const;
};

}  // namespace wayline::maps
