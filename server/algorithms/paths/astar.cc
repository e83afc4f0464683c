// A* and its relatives, which differ only in the open position that they take next.

#include "server/algorithms/paths/astar.h"

#include "server/algorithms/paths/heuristic_param.h"
#include "server/algorithms/specs.h"
#include "server/search/best_first.h"
#include "server/search/goal_set.h"
#include "server/search/turning_search.h"

namespace wayline::server {
namespace {

// Takes the lowest cost_weight × g + estimate_weight × h first.
void SearchByWeights(const Problem& problem, Heuristic heuristic, double cost_weight,
                     double estimate_weight, SearchContext& context, SearchResult& result) {
  const GoalSet goals(problem, heuristic);
  const LowestFirst frontier([&goals, cost_weight, estimate_weight](Cell position, double cost) {
    return cost_weight * cost + estimate_weight * goals.Estimate(position);
  });
  if (problem.options.turn_cost > 0) {
    TurningSearch(problem, goals, context, result).Run();
  } else {
    BestFirst(problem, goals, frontier, context, result);
  }
  result.optimal = result.outcome == Outcome::kFound && cost_weight == 1 && estimate_weight == 1 &&
                   IsAdmissible(heuristic, problem.view);
}

template <int kCostWeight, int kEstimateWeight>
void SearchByFixedWeights(const Problem& problem, const Params& params, SearchContext& context,
                          SearchResult& result) {
  SearchByWeights(problem, ChosenHeuristic(params, problem), kCostWeight, kEstimateWeight, context,
                  result);
}

void SearchDijkstra(const Problem& problem, const Params& /*params*/, SearchContext& context,
                    SearchResult& result) {
  if (problem.options.turn_cost > 0) {
    return SearchByWeights(problem, Heuristic::kZero, 1, 1, context, result);
  }
  BestFirst(problem, GoalSet(problem, Heuristic::kZero), LowestFirst(CostSoFar{}), context, result);
  result.optimal = result.outcome == Outcome::kFound;
}

void SearchWeightedAStar(const Problem& problem, const Params& params, SearchContext& context,
                         SearchResult& result) {
  SearchByWeights(problem, ChosenHeuristic(params, problem), 1, params.Number("weight"), context,
                  result);
}

void SearchRandomF(const Problem& problem, const Params& /*params*/, SearchContext& context,
                   SearchResult& result) {
  BestFirst(problem, GoalSet(problem, Heuristic::kZero), RandomFirst(problem.seed), context,
            result);
}

absl::StatusOr<Heuristic> FleeBlindly(const Params& /*params*/) { return Heuristic::kZero; }

absl::StatusOr<Heuristic> FleeByNamedHeuristic(const Params& params) {
  if (NamedHeuristic(params).value_or(Heuristic::kEuclidean) != Heuristic::kEuclidean) {
    return absl::UnimplementedError("a flee query supports only the heuristics auto and euclidean");
  }
  return Heuristic::kEuclidean;
}

}  // namespace

absl::StatusOr<Heuristic> FleeByAStar(const Params& /*params*/) { return Heuristic::kEuclidean; }

void SearchAStar(const Problem& problem, SearchContext& context, SearchResult& result) {
  SearchByWeights(problem, TightestHeuristic(problem.view.diagonal()), 1, 1, context, result);
}

AlgorithmSpec AStarSpec() {
  return {.name = "astar",
          .summary = "A*: expands the lowest cost so far plus estimate.",
          .guarantee = "The cheapest path, except by manhattan with diagonal steps.",
          .optimal = true,
          .supports = {.turn_cost = true},
          .params = {HeuristicParam()},
          .search = SearchByFixedWeights<1, 1>,
          .flee = FleeByNamedHeuristic};
}

AlgorithmSpec DijkstraSpec() {
  return {.name = "dijkstra",
          .summary = "Expands the lowest cost so far, in all directions.",
          .guarantee = "The cheapest path.",
          .optimal = true,
          .supports = {.turn_cost = true},
          .search = SearchDijkstra,
          .flee = FleeBlindly};
}

AlgorithmSpec GreedySpec() {
  return {.name = "greedy",
          .summary = "Greedy best-first: expands the lowest estimate.",
          .guarantee = "A path, of any cost.",
          .params = {HeuristicParam()},
          .search = SearchByFixedWeights<0, 1>};
}

AlgorithmSpec WeightedAStarSpec() {
  return {
      .name = "weighted-astar",
      .summary = "A* with the estimate multiplied by a weight.",
      .guarantee = "At most weight times the cheapest, except by manhattan with diagonal steps.",
      .params = {{.name = "weight",
                  .description = "Higher searches less and allows longer detours; 1 is A*.",
                  .default_value = "2.5",
                  .min = 1,
                  .max = 1000},
                 HeuristicParam()},
      .search = SearchWeightedAStar};
}

AlgorithmSpec AStarMaxFSpec() {
  return {.name = "astar-max-f",
          .summary = "A* that expands the highest cost so far plus estimate.",
          .guarantee = "A path, of any cost.",
          .params = {HeuristicParam()},
          .search = SearchByFixedWeights<-1, -1>};
}

AlgorithmSpec AStarRandomFSpec() {
  ParamSpec heuristic = HeuristicParam();
  heuristic.description = "Taken like the rest of the A* family, but no estimate sways the draw.";
  return {.name = "astar-random-f",
          .summary = "A* that expands a random open position, drawn from the query's seed.",
          .guarantee = "A path, of any cost.",
          .params = {heuristic},
          .search = SearchRandomF};
}

}  // namespace wayline::server
