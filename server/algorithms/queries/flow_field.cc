// Dijkstra's search outward from the goals, straight into the answer's own lists.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>

#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/open_cells.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

std::uint8_t DirectionCode(Cell step) {
  return std::ranges::find(kSteps, step) - kSteps.begin() + 1;
}

}  // namespace

absl::StatusOr<FlowField> Answer(const MapView& view, const FlowFieldQuery& query, Avoid avoid,
                                 SearchContext& context) {
  Budget& budget = context.budget;
  const std::size_t width = view.width();
  FlowField field;
  field.costs.reserve(width * view.height());
  field.directions.reserve(width * view.height());
  for (int rows = 1; rows <= view.height(); ++rows) {
    if (!budget.Work(1 + width / 32)) return budget.interruption();
    field.costs.resize(rows * width, kUnreached);
    field.directions.resize(rows * width);
  }
  const auto index_of = [width](Cell cell) { return cell.y * width + cell.x; };

  const OpenCells open(view, avoid, std::nullopt, context.workspace);
  const double limit = query.max_cost > 0 ? WithRoundingMargin(query.max_cost) : kUnreached;
  OpenHeap heap;
  for (const Cell goal : query.goals) {
    if (!open.rows().TestAnywhere(goal)) continue;
    field.costs[index_of(goal)] = 0;
    heap.Push(goal, 0, 0);
  }
  while (!heap.empty()) {
    const Cell position = heap.top();
    const double onward = field.costs[index_of(position)];
    const bool outdated = !heap.TopHasCost(onward);
    heap.Pop();
    if (outdated) continue;
    if (!budget.Work()) return budget.interruption();

    const double terrain = view.CostAt(position);
    ForEachStep(open.rows(), view.diagonal(), position, [&](Cell from, bool diagonal) {
      const double cost = onward + terrain * (diagonal ? std::numbers::sqrt2 : 1);
      // Equal ways differ in their last bits, which is no reason to search on from here again.
      if (cost > limit || WithRoundingMargin(cost) >= field.costs[index_of(from)]) return;
      field.costs[index_of(from)] = cost;
      field.directions[index_of(from)] = DirectionCode(position - from);
      heap.Push(from, cost, cost);
    });
  }
  return field;
}

}  // namespace wayline::server
