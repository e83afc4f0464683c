#pragma once

#include <optional>
#include <vector>

#include "server/spaces/space.h"

// The two kinds of leg that a unit walks, on squares and hexes: a run of equal steps, and a line at
// any angle between two centres. A gutter blocks both, so neither leads to another floor.

namespace wayline::server {

// The first position that a run from the open position `from` cannot step to.
std::optional<Cell> FirstIllegalStep(const Space& space, Cell from, Cell to);

// The first cell that blocks a line, its ends included. Cells off the grid are not open.
std::optional<Cell> FirstBlocker(const Lattice& lattice, const BitGrid& open, Cell from, Cell to);

inline bool InSight(const Space& space, Cell from, Cell to) {
  return !FirstBlocker(space.lattice(), space.open(), from, to).has_value();
}

struct LineCost {
  double total = 0;    // Each cell's cost times the length inside it.
  double dearest = 0;  // The highest cost of a cell on the way.
};

// These two take a clear line or a legal run. Along the edge between two hexes, a unit keeps to the
// cheaper one that is open.
LineCost MeasureLine(const Space& space, Cell from, Cell to);
// Appends the positions after `from`, each a step from the last.
void AppendCellsOfLine(const Space& space, Cell from, Cell to, std::vector<Cell>& cells);

}  // namespace wayline::server
