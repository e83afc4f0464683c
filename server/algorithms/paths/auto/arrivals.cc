#include "server/algorithms/paths/auto/arrivals.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

// Past these, A* is likely to arrive before the list is made. A test of sight is much the dearer.
constexpr std::int64_t kMaxCellsTested = 1 << 16;
constexpr std::int64_t kMaxSightsTested = 1 << 14;
// A step changes the distance to a goal by less than this.
constexpr double kRimWidth = 1.5;

struct ArrivalList {
  std::vector<Cell> cells;

  std::size_t bytes() const { return BytesOf(cells); }
};

// Calls visit(position) for those of one row that are within `range` of the goal but not within
// `inner`. Along a row the distance never falls on the way out from the goal's column.
template <typename Visit>
void ForEachOnRim(const GoalSet& goals, Cell goal, int y, Rect box, double range, double inner,
                  Visit visit) {
  const auto reach = static_cast<double>(SquaredReach(range));
  for (const int outward : {-1, 1}) {
    const int nearest = outward < 0 ? goal.x : goal.x + 1;
    const auto at = [&](int steps) { return Cell{nearest + outward * steps, y}; };
    int first = 0;
    const int end = outward < 0 ? nearest - box.x + 1 : box.x + box.width - nearest;
    for (int beyond = end; first < beyond;) {
      const int middle = (first + beyond) / 2;
      if (goals.SquaredGap(at(middle), goal) < inner * inner) {
        first = middle + 1;
      } else {
        beyond = middle;
      }
    }
    for (; first < end && goals.SquaredGap(at(first), goal) <= reach; ++first) visit(at(first));
  }
}

}  // namespace

std::optional<std::span<const Cell>> ListArrivals(const Problem& problem, SearchContext& context) {
  // FindPath has made sure that a lone goal is in the region, unless it wants a partial path.
  if (problem.PointToPoint() && !problem.options.partial) return problem.goals;

  std::vector<Cell>& arrivals = context.workspace.Get<ArrivalList>().cells;
  arrivals.clear();
  const auto in_region = [&](Cell position) {
    return problem.rows.Test(position) && problem.view.Reaches(problem.start, position);
  };
  if (problem.range == 0) {
    std::ranges::copy_if(problem.goals, std::back_inserter(arrivals), in_region);
    return arrivals;
  }

  const GoalSet goals(problem, Heuristic::kZero);
  // Nearer than this, every neighbour has arrived too, unless sight counts.
  const double inner = problem.require_sight ? 0 : std::max(0.0, problem.range - kRimWidth);
  std::int64_t tests_left = problem.require_sight ? kMaxSightsTested : kMaxCellsTested;
  for (const Cell goal : problem.goals) {
    const Rect box = goals.Around(goal, problem.range);
    if (problem.require_sight && std::int64_t{box.width} * box.height > tests_left)
      return std::nullopt;
    for (int y = box.y; y < box.y + box.height; ++y) {
      if (--tests_left < 0) return std::nullopt;
      ForEachOnRim(goals, goal, y, box, problem.range, inner, [&](Cell position) {
        --tests_left;
        if (in_region(position) && goals.ArrivedAt(position, goal)) arrivals.push_back(position);
      });
    }
  }
  // A link may lead past the rim.
  if (inner > 0 && problem.view.has_links()) {
    for (const Hop& hop : problem.view.hops().all()) {
      if (goals.Arrived(hop.to) && in_region(hop.to)) arrivals.push_back(hop.to);
    }
  }
  return arrivals;
}

}  // namespace wayline::server
