#include "server/algorithms/paths/auto/arrivals.h"

#include <cstdint>
#include <vector>

#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

// In the boxes around the goals' ranges. Past it, A* is likely to arrive before the list is made.
constexpr std::int64_t kMaxCellsListed = 1 << 14;

struct ArrivalList {
  std::vector<Cell> cells;
};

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
  // Nearer than this, every neighbour has arrived too, unless sight counts or a link leads there.
  const double inner =
      problem.require_sight || problem.view.has_links() ? 0 : std::max(0.0, problem.range - 1.5);
  std::int64_t listed = 0;
  for (const Cell goal : problem.goals) {
    const Rect box = goals.Around(goal, problem.range);
    if ((listed += box.width * box.height) > kMaxCellsListed) return std::nullopt;
    for (int y = box.y; y < box.y + box.height; ++y) {
      for (int x = box.x; x < box.x + box.width; ++x) {
        const Cell position = {x, y};
        if (goals.SquaredGap(position, goal) >= inner * inner && in_region(position) &&
            goals.ArrivedAt(position, goal)) {
          arrivals.push_back(position);
        }
      }
    }
  }
  return arrivals;
}

}  // namespace wayline::server
