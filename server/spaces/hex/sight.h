#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "server/spaces/bit_grid.h"
#include "server/spaces/lattice.h"

namespace wayline::server {

// Visits, in order, the hexes whose inside the segment between two centres crosses, and the pairs
// whose shared edge it runs along. It passes by a hex that it only touches at a corner. The
// arithmetic is exact, so a line and its reverse meet the same hexes. `to` may be off the map.
class HexLineWalk {
 public:
  HexLineWalk(const Lattice& lattice, Cell from, Cell to);

  // These two are equal unless the line runs along an edge here.
  Cell cell() const { return lattice_.FromAxial(from_ + at_ + beside_[0]); }
  Cell twin() const { return lattice_.FromAxial(from_ + at_ + beside_[1]); }
  bool done() const { return at_ == line_; }

  // The share of the segment that lies before the point where it leaves here. Not once done().
  double ShareAtExit() const;
  void Advance();

 private:
  // One side of a hex, which the line is heading toward.
  struct Face {
    Cell outward;            // The axial offset to the hex beyond it.
    std::int64_t speed = 0;  // Of the line across it.
  };

  bool along_edge() const { return beside_[0] != beside_[1]; }
  // The line crosses this face of the hex at `at_` at the share Distance / speed.
  std::int64_t Distance(const Face& face) const;
  // Negative if the line crosses `a` first.
  std::int64_t Compare(const Face& a, const Face& b) const;
  // The face by which the line leaves the hex at `at_`. At a corner it is the steeper of the two.
  int Exit() const;

  const Lattice& lattice_;
  Cell from_;  // These three are axial, and the last two count from `from_`.
  Cell line_;
  Cell at_;
  std::array<Cell, 2> beside_ = {};  // Along an edge: from the hex behind it to those at its sides.
  std::array<Face, 3> faces_;        // The steepest first.
};

// The first hex that is not open among those that the segment crosses, or one of the two at an edge
// that it runs along if neither is open. Hexes off the grid are not open.
std::optional<Cell> FirstHexBlocker(const Lattice& lattice, const BitGrid& open, Cell from,
                                    Cell to);

}  // namespace wayline::server
