// Theta* (Nash, Daniel, Koenig and Felner, 2007): A* in which a position may take its parent's
// parent as its own, if the line between them is clear and no dearer.

#include <cstdint>

#include "server/algorithms/paths/heuristic_param.h"
#include "server/algorithms/specs.h"
#include "server/search/best_first.h"
#include "server/search/goal_set.h"
#include "server/spaces/lines.h"

namespace wayline::server {
namespace {

template <typename AnyWave>
void OfferLinesFrom(Cell position, const Problem& problem, AnyWave& wave, Budget& budget) {
  const Space space = problem.space();
  const double so_far = wave.CostTo(position);
  const Cell corner = wave.nodes()[position].parent();
  const double to_corner = wave.CostTo(corner);
  double cells_crossed = 0;

  space.ForEachStep(position, [&](Cell next, int /*direction*/) {
    const SearchNode& node = wave.nodes()[next];
    if (node.closed || (node.cost != kUnreached && node.parent() == corner)) return;
    const double by_step = so_far + MeasureLine(space, position, next).total;
    const double length = space.lattice().LineLength(corner, next);
    if (to_corner + length * problem.view.cheapest_cost() < node.cost) {
      cells_crossed += length;
      if (InSight(space, corner, next)) {
        const double by_line = to_corner + MeasureLine(space, corner, next).total;
        if (by_line <= WithRoundingMargin(by_step) && wave.Offer(next, by_line, corner)) return;
      }
    }
    wave.Offer(next, by_step, position);
  });
  space.ForEachHopFrom(position,
                       [&](const Hop& hop) { wave.Offer(hop.to, so_far + hop.cost, position); });
  // A refusal is repeated at the next expansion, which ends the search.
  static_cast<void>(budget.Work(static_cast<std::int64_t>(cells_crossed / 16)));
}

void SearchThetaStar(const Problem& problem, const Params& params, SearchContext& context,
                     SearchResult& result) {
  // Octile distance overestimates a line.
  const GoalSet goals(problem, NamedHeuristic(params).value_or(Heuristic::kEuclidean));
  const LowestFirst frontier(
      [&goals](Cell position, double cost) { return cost + goals.Estimate(position); });
  const auto expand = [&](auto& wave, Cell position) {
    OfferLinesFrom(position, problem, wave, context.budget);
  };
  BestFirst(problem, goals, frontier, expand, context, result);
  result.any_angle = result.outcome != Outcome::kNone;
}

}  // namespace

AlgorithmSpec ThetaStarSpec() {
  return {.name = "theta-star",
          .summary = "Theta*: A* whose legs are clear lines at any angle.",
          .guarantee = "An any-angle path, close to the shortest.",
          // A clear line touches no blocked corner, and is not confined to four directions.
          .supports = {.loose_diagonals = false, .four_way = false},
          .params = {HeuristicParam()},
          .search = SearchThetaStar};
}

}  // namespace wayline::server
