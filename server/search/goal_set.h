#pragma once

#include <algorithm>
#include <cstdint>

#include "server/search/cell_tree.h"
#include "server/search/heuristic.h"
#include "server/search/problem.h"

namespace wayline::server {

// The largest whole number whose root is at most `distance`, capped past the size of any map.
std::int64_t SquaredReach(double distance);

// The part of the map between two corners, which are included.
Rect ClipToMap(const MapView& view, Cell top_left, Cell bottom_right);

// Where a problem's search may end: its goals with their range, the unit's size and sight.
// The problem must outlive this.
class GoalSet {
 public:
  GoalSet(const Problem& problem, Heuristic heuristic);
  // With the tightest admissible heuristic.
  explicit GoalSet(const Problem& problem)
      : GoalSet(problem, TightestHeuristic(problem.view.diagonal())) {}

  bool Arrived(Cell position) const {
    if (exact_goal_ != nullptr) return position == *exact_goal_;
    const double limit = squared_reach_ + 1;
    return goals_.Least(position, CellTree::kSquared, limit,
                        [&](Cell goal) { return Sees(position, goal); }) < limit;
  }

  // The square of the distance to the nearest goal. A partial path ends where it is least.
  double Remoteness(Cell position) const { return goals_.Least(position, CellTree::kSquared); }

  // The heuristic's cost from here to an arrival; 0 at one.
  double Estimate(Cell position) const {
    if (exact_goal_ != nullptr) return metric_.Between(position, *exact_goal_);
    return std::max(0.0, goals_.Least(position, metric_) - estimate_within_range_);
  }

  // The index of the nearest goal that the position has arrived at or, failing that, of the
  // nearest of all. The first wins a tie.
  int GoalIndex(Cell position) const;

  // The positions on the map from which `goal` could be at most `distance` away.
  Rect Around(Cell goal, double distance) const;
  // The square of the distance from a position to one goal.
  double SquaredGap(Cell position, Cell goal) const {
    return SquaredDistance(CoveredCellNearest(position, goal), goal);
  }
  bool ArrivedAt(Cell position, Cell goal) const {
    return SquaredGap(position, goal) <= squared_reach_ && Sees(position, goal);
  }

  // The work of a test for arrival beyond that of an expansion, for Budget::Work.
  std::int64_t sight_work() const { return sight_work_; }

 private:
  Cell CoveredCellNearest(Cell position, Cell goal) const {
    return {std::clamp(goal.x, position.x, position.x + extent_),
            std::clamp(goal.y, position.y, position.y + extent_)};
  }
  // True if the problem does not require sight.
  bool Sees(Cell position, Cell goal) const;

  const Problem& problem_;
  int extent_;  // How far right of and below its position the unit's cells count.
  double squared_reach_;
  const Cell* exact_goal_;  // Null unless there is one goal, at range 0.
  CellTree goals_;
  Metric metric_;
  double estimate_within_range_ = 0;
  std::int64_t sight_work_ = 0;
};

}  // namespace wayline::server
