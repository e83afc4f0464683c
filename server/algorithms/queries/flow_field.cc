// Dijkstra's search backward from the goals.

#include <cstddef>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/frontiers.h"
#include "server/search/open_cells.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

// A field in which no goal can be reached. Incomplete if the budget refuses.
FlowField EmptyField(const MapView& view, Budget& budget) {
  const std::size_t width = view.width();
  FlowField field;
  field.costs.reserve(width * view.height());
  field.directions.reserve(width * view.height());
  for (int rows = 1; rows <= view.height() && budget.Work(1 + width / 32); ++rows) {
    field.costs.resize(rows * width, kUnreached);
    field.directions.resize(rows * width);
  }
  return field;
}

// Notes that the way from `position` costs `cost`, and leads first to `next`.
void RecordWay(const Space& space, Cell position, Cell next, double cost, FlowField& field) {
  const std::size_t index = std::size_t{1} * position.y * space.view().width() + position.x;
  field.costs[index] = cost;
  if (next == position) return;
  const Hop* hop = space.HopBetween(position, next);
  if (hop == nullptr || (space.IsStep(position, next) &&
                         space.Price(next, DirectionOf(next - position)) <= space.Price(*hop))) {
    field.directions[index] = 1 + DirectionOf(next - position);
  } else {
    field.links.push_back(*hop);
  }
}

}  // namespace

absl::StatusOr<FlowField> Answer(const MapView& view, const FlowFieldQuery& query, Avoid avoid,
                                 SearchContext& context) {
  Budget& budget = context.budget;
  FlowField field = EmptyField(view, budget);
  if (!budget.interruption().ok()) return budget.interruption();

  const absl::Cleanup trim = [&context] { TrimAfterLongQuery(context); };
  const OpenCells open(view, avoid, std::nullopt, context.workspace);
  const Space space = Space(view, open.rows()).Unrounded();
  Wave<CheapestWithin, NullTracer, Side::kBackward> wave(
      space, context.workspace, CheapestWithin(query.max_cost > 0 ? query.max_cost : kUnreached));
  for (const Cell goal : query.goals) {
    if (open.rows().TestAnywhere(goal)) wave.AddSource(goal);
  }
  while (const std::optional<Cell> position = wave.Peek()) {
    if (!budget.Work()) return budget.interruption();
    wave.Close(*position);
    const SearchNode& node = wave.nodes()[*position];
    RecordWay(space, *position, node.parent(), node.cost, field);
    wave.Expand(*position);
  }
  return field;
}

}  // namespace wayline::server
