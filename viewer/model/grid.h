#pragma once

#include <array>
#include <span>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/hexes.h"
#include "wayline/requests.h"

namespace wayline::viewer {

// Where a map's cells lie in the plane that the camera looks at. Neighbours' centres are 1 apart,
// on hexes too, and the box round all cells begins at (0, 0).
class Grid {
 public:
  Grid() = default;
  explicit Grid(const v1::Layout& layout);

  v1::Topology topology() const { return layout_.topology(); }
  bool hex() const { return IsHex(topology()); }
  // The far corner of the box round all cells.
  Point size() const;

  // The centre of a unit of this size whose position is `cell`.
  Point CenterOf(Cell cell, int unit_size = 1) const;
  std::vector<Point> CentersOf(std::span<const Cell> cells, int unit_size = 1) const;
  // It may lie off the map.
  Cell CellAt(Point point) const;
  // The position of a unit with this centre.
  Cell CellOfUnit(Point center, int unit_size) const;
  // At least those of the map's cells that reach into a box, on the floor of `least`.
  Rect CellsIn(Point least, Point most) const;

  // Where a column and a row begin. For hexes this is a mean, as every other line is shifted.
  Point CornerOf(double column, double row) const;
  // The edge from corner i to the next is shared with HexNeighbours' ith.
  std::array<Point, 6> HexCorners(Cell cell) const;

 private:
  v1::Layout layout_;  // With no legend and no placement.
};

}  // namespace wayline::viewer
