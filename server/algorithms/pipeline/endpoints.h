#pragma once

#include <vector>

#include "server/search/budget.h"
#include "server/search/goal_set.h"
#include "server/search/result.h"

// What can be learnt about a query's ends without a search.

namespace wayline::server {

// Why a unit cannot start at `cell`, or Reason::kNone if it can.
inline Reason CheckStart(const MapView& view, Cell cell) {
  if (!view.Contains(cell)) return Reason::kOutOfBounds;
  return view.open().Test(cell) ? Reason::kNone : Reason::kStartBlocked;
}

// The open position nearest `cell` within `radius`, or else `cell` itself, which must be on the
// map. Among equals it prefers one that reaches `other_end` (or, backward, that is reached from
// it), and then the nearer to it.
Cell Snap(const Space& space, Cell cell, int radius, Cell other_end, Side side, Budget& budget);

// Those of the positions that the start reaches that are least remote from the goals. Empty if they
// are too far from every goal to find cheaply. Avoided cells are not considered.
std::vector<Cell> NearestInRegion(const Problem& problem, const GoalSet& goals, Budget& budget);

}  // namespace wayline::server
