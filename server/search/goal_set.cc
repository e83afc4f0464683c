#include "server/search/goal_set.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "server/spaces/lines.h"

namespace wayline::server {

GoalSet::GoalSet(const Problem& problem, Heuristic heuristic)
    : problem_(problem),
      ruler_(problem.view,
             problem.range > 0 ? Ruler::From::kNearestCoveredCell : Ruler::From::kPosition),
      squared_reach_(problem.range > 0 ? SquaredReach(problem.range) : 0),
      exact_goal_(problem.goals.size() == 1 && problem.range == 0 ? problem.goals.data() : nullptr),
      walks_to_one_square_(exact_goal_ != nullptr && problem.view.IsFlatSquare()),
      bound_(problem.view, heuristic, problem.goals, ruler_, problem.range) {
  if (problem.require_sight) {
    sight_work_ = std::ssize(problem.goals) * static_cast<int>(std::sqrt(squared_reach_)) / 32;
  }
}

int GoalSet::GoalIndex(Cell position) const {
  if (problem_.range == 0) {
    const auto here = std::ranges::find(problem_.goals, position);
    if (here != problem_.goals.end()) return here - problem_.goals.begin();
  }
  const auto rank = [&](Cell goal) {
    return std::pair(!ArrivedAt(position, goal), SquaredGap(position, goal));
  };
  return std::ranges::min_element(problem_.goals, {}, rank) - problem_.goals.begin();
}

bool GoalSet::Sees(Cell position, Cell goal) const {
  if (!problem_.require_sight) return true;
  const MapView& view = problem_.view;
  const BitGrid& cells = problem_.passable_cells != nullptr
                             ? *problem_.passable_cells
                             : view.for_sight().passability().passable_cells();
  // The goal does not hide itself: it may be a door, or a unit on an avoided cell.
  return FirstBlocker(view.lattice(), cells, ruler_.EyeToward(position, goal), goal)
             .value_or(goal) == goal;
}

}  // namespace wayline::server
