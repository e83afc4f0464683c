#pragma once

#include <vector>

#include "server/world/cell.h"
#include "server/world/topology.h"

namespace wayline::server {

// The oracle's picture of a grid: tiles on a plane, in floating point, with no tables or parities.
class Geometry {
 public:
  // A part of a line, and the cell that it touches, or the two hexes whose edge it runs along.
  struct Stretch {
    std::vector<Cell> cells;
    double length = 0;
  };

  explicit Geometry(Topology topology) : topology_(topology) {}

  bool hex() const { return IsHex(topology_); }
  // Between two centres.
  double Length(Cell a, Cell b) const;
  // On open ground.
  int Steps(Cell a, Cell b) const;
  // Whether two legs point the same way.
  bool SameWay(Cell a, Cell b, Cell c, Cell d) const;
  // The cells after `from` of a run, or none if that is not one.
  std::vector<Cell> Run(Cell from, Cell to) const;
  // In no order. A line touches a square at a corner, but not a hex.
  std::vector<Stretch> Line(Cell from, Cell to) const;

 private:
  struct Point {
    double x;
    double y;
  };

  Point Centre(Cell cell) const;
  Point Between(Cell from, Cell to) const;
  // Unit vectors across each of a cell's sides.
  std::vector<Point> Normals() const;

  Topology topology_;
};

}  // namespace wayline::server
