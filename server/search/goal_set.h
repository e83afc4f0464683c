#pragma once

#include <cstdint>

#include "server/search/heuristic.h"
#include "server/search/lower_bound.h"
#include "server/search/problem.h"
#include "server/search/ruler.h"

namespace wayline::server {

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
    return bound_.targets().Least(ruler_.BoxAt(position), ruler_, limit,
                                  [&](Cell goal) { return Sees(position, goal); }) < limit;
  }

  // The square of the distance to the nearest goal, which is infinite if all are on other floors.
  // A partial path ends where it is least.
  double Remoteness(Cell position) const {
    return bound_.targets().Least(ruler_.BoxAt(position), ruler_);
  }

  // The heuristic's cost from here to an arrival; 0 at one.
  double Estimate(Cell position) const {
    return walks_to_one_square_ ? bound_.metric().Between(position, *exact_goal_)
                                : bound_(position);
  }

  // The index of the nearest goal that the position has arrived at or, failing that, of the
  // nearest of all. The first wins a tie.
  int GoalIndex(Cell position) const;

  // The positions on the map from which `goal` could be at most `distance` away.
  Rect Around(Cell goal, double distance) const { return ruler_.Around(goal, distance); }
  // The square of the distance from a position to one goal.
  double SquaredGap(Cell position, Cell goal) const { return ruler_.SquaredGap(position, goal); }
  bool ArrivedAt(Cell position, Cell goal) const {
    return SquaredGap(position, goal) <= squared_reach_ && Sees(position, goal);
  }

  // The work of a test for arrival beyond that of an expansion, for Budget::Work.
  std::int64_t sight_work() const { return sight_work_; }

 private:
  // True if the problem does not require sight.
  bool Sees(Cell position, Cell goal) const;

  const Problem& problem_;
  Ruler ruler_;
  double squared_reach_;
  const Cell* exact_goal_;  // Null unless there is one goal, at range 0.
  bool walks_to_one_square_;
  LowerBound bound_;
  std::int64_t sight_work_ = 0;
};

}  // namespace wayline::server
