#include "server/algorithms/pipeline/finish_path.h"

#include <cstddef>
#include <vector>

#include "server/algorithms/pipeline/smooth.h"
#include "server/search/route.h"
#include "server/spaces/lines.h"

namespace wayline::server {
namespace {

struct SpareCells {
  std::vector<Cell> cells;

  std::size_t bytes() const { return BytesOf(cells); }
  void Trim() { TrimList(cells); }
};

// Replaces each leg by the cells that it runs through. A walk stops soon after `max_steps`, unless
// that is 0.
void ListEveryCell(const Space& space, std::size_t max_steps, Workspace& workspace, Route& route) {
  std::vector<Cell>& cells = workspace.Get<SpareCells>().cells;
  route.ReshapeWalks([&](std::vector<Cell>& points) {
    cells.assign(1, points.front());
    for (const Cell end : points) {
      if (max_steps > 0 && cells.size() > max_steps + 1) break;
      AppendCellsOfLine(space, cells.back(), end, cells);
    }
    points.swap(cells);
  });
}

void Shape(const Space& space, const PathOptions& options, SearchContext& context,
           SearchResult& result) {
  if (options.smooth) {
    if (!result.any_angle) ListEveryCell(space, 0, context.workspace, result);
    result.ReshapeWalks([&](std::vector<Cell>& points) { Smooth(space, context.budget, points); });
    result.any_angle = true;
  }
  if (!result.any_angle) {
    result.ReshapeWalks([&](std::vector<Cell>& points) { KeepTurns(space.lattice(), points); });
  }
  result.cost = RouteCost(space, result);
  if (options.turn_cost > 0) result.cost += options.turn_cost * CountTurns(result);

  if (options.encoding == Encoding::kCells) {
    ListEveryCell(space, options.max_steps, context.workspace, result);
  }
  if (options.max_steps > 0) {
    result.truncated = CutAfter(space.lattice(), options.max_steps, result);
  }
}

}  // namespace

absl::Status FinishPath(const Space& space, const PathOptions& options, SearchContext& context,
                        SearchResult& result) {
  const Budget& budget = context.budget;
  bool has_way =
      result.outcome != Outcome::kNone && budget.interruption().ok() && !result.path.empty();
  if (has_way) NameLinks(space, result);
  if (has_way && options.max_cost > 0 &&
      CutAtCost(space, options.max_cost, options.turn_cost, result)) {
    has_way = options.partial;
    result.outcome = has_way ? Outcome::kPartial : Outcome::kNone;
    result.reason = Reason::kMaxCost;
  }
  if (has_way) Shape(space, options, context, result);
  if (!has_way || options.encoding == Encoding::kNone) {
    result.path.clear();
    result.links.clear();
  }
  result.optimal = result.optimal && result.outcome == Outcome::kFound && !result.any_angle;
  result.expanded = budget.expanded();
  TrimAfterLongQuery(context);
  return budget.interruption();
}

}  // namespace wayline::server
