#include "server/search/goal_set.h"

#include <cmath>
#include <optional>
#include <utility>

#include "server/spaces/square/sight.h"

namespace wayline::server {
namespace {

int WholeRoot(double square) { return static_cast<int>(std::sqrt(square)); }

}  // namespace

std::int64_t SquaredReach(double distance) {
  distance = std::min(distance, 1.5 * kLargestMapSide);
  // Squaring rounds, and a range of sqrt(2) must take in a diagonal neighbour.
  auto square = static_cast<std::int64_t>(distance * distance) + 1;
  while (std::sqrt(static_cast<double>(square)) > distance) --square;
  return square;
}

Rect ClipToMap(const MapView& view, Cell top_left, Cell bottom_right) {
  const int x = std::max(0, top_left.x);
  const int y = std::max(0, top_left.y);
  return {x, y, std::min(view.width(), bottom_right.x + 1) - x,
          std::min(view.height(), bottom_right.y + 1) - y};
}

GoalSet::GoalSet(const Problem& problem, Heuristic heuristic)
    : problem_(problem),
      extent_(problem.range > 0 ? problem.view.unit_size() - 1 : 0),
      squared_reach_(problem.range > 0 ? SquaredReach(problem.range) : 0),
      exact_goal_(problem.goals.size() == 1 && problem.range == 0 ? problem.goals.data() : nullptr),
      goals_(problem.goals, extent_),
      metric_(heuristic, problem.view) {
  const int reach = WholeRoot(squared_reach_);
  for (int dy = 0; dy <= reach && reach > 0; ++dy) {
    const int dx = WholeRoot(squared_reach_ - dy * dy);
    estimate_within_range_ = std::max(estimate_within_range_, metric_(dx, dy));
  }
  if (problem.require_sight) sight_work_ = std::ssize(problem.goals) * reach / 32;
}

int GoalSet::GoalIndex(Cell position) const {
  const auto rank = [&](Cell goal) {
    return std::pair(!ArrivedAt(position, goal), SquaredGap(position, goal));
  };
  return std::ranges::min_element(problem_.goals, {}, rank) - problem_.goals.begin();
}

Rect GoalSet::Around(Cell goal, double distance) const {
  const int reach = WholeRoot(SquaredReach(distance));
  return ClipToMap(problem_.view, goal - Cell{reach + extent_, reach + extent_},
                   goal + Cell{reach, reach});
}

bool GoalSet::Sees(Cell position, Cell goal) const {
  if (!problem_.require_sight) return true;
  const BitGrid& cells = problem_.passable_cells != nullptr
                             ? *problem_.passable_cells
                             : problem_.view.passability().passable_cells();
  // The goal does not hide itself: it may be a door, or a unit on an avoided cell.
  return FirstBlocker(cells, CoveredCellNearest(position, goal), goal).value_or(goal) == goal;
}

}  // namespace wayline::server
