// The queries that follow given lines: sight, and whether a path is still valid.

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/open_cells.h"
#include "server/spaces/square/sight.h"

namespace wayline::server {
namespace {

bool IsRun(Cell from, Cell to) {
  const std::int64_t across = std::abs(std::int64_t{to.x} - from.x);
  const std::int64_t down = std::abs(std::int64_t{to.y} - from.y);
  return across == 0 || down == 0 || across == down;
}

std::optional<Cell> FirstIllegalStep(const BitGrid& open, Diagonal rule, Cell from, Cell to) {
  const Cell step = StepToward(from, to);
  for (Cell position = from; position != to; position = position + step) {
    if (!CanStep(open, rule, position, step)) return position + step;
  }
  return std::nullopt;
}

// `from` must be open.
std::optional<Cell> LegBlocker(const BitGrid& open, Diagonal rule, Cell from, Cell to,
                               bool any_angle) {
  if (!any_angle) return FirstIllegalStep(open, rule, from, to);
  // A smoothed path keeps the steps by which a loose diagonal rule let it cut a corner.
  if (IsRun(from, to) && !FirstIllegalStep(open, rule, from, to)) return std::nullopt;
  return FirstBlocker(open, from, to);
}

}  // namespace

absl::StatusOr<SightAnswer> Answer(const MapView& view, const SightQuery& query, Avoid avoid,
                                   SearchContext& context) {
  const OpenCells open(view, avoid, query.from, context.workspace);
  return SightAnswer{FirstBlocker(open.passable_cells(), query.from, query.to)};
}

absl::StatusOr<ValidateAnswer> Answer(const MapView& view, const ValidateQuery& query, Avoid avoid,
                                      SearchContext& context) {
  const std::vector<Cell>& path = query.path;
  if (path.empty()) return absl::InvalidArgumentError("the path to validate has no cells");
  for (std::size_t i = 1; i < path.size() && !query.any_angle; ++i) {
    if (IsRun(path[i - 1], path[i])) continue;
    return absl::InvalidArgumentError(fmt::format(
        "the leg from {},{} to {},{} is not a straight or diagonal run; for lines at any angle, "
        "validate the path as any-angle",
        path[i - 1].x, path[i - 1].y, path[i].x, path[i].y));
  }

  const OpenCells open(view, avoid, path[0], context.workspace);
  if (!open.rows().TestAnywhere(path[0])) return ValidateAnswer{.blocker = path[0]};
  double cost = 0;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    const std::span<const Cell> leg(&path[i], 2);
    if (const auto blocker =
            LegBlocker(open.rows(), view.diagonal(), leg[0], leg[1], query.any_angle)) {
      return ValidateAnswer{.blocker = blocker, .leg_index = static_cast<int>(i)};
    }
    cost += query.any_angle ? AnyAnglePathCost(view, leg) : GridPathCost(view, leg);
    const int length = std::abs(leg[1].x - leg[0].x) + std::abs(leg[1].y - leg[0].y);
    if (!context.budget.Work(1 + length / 16)) return context.budget.interruption();
  }
  return ValidateAnswer{.cost = cost};
}

}  // namespace wayline::server
