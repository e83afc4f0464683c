// The searches that count steps and know nothing of terrain costs or of where the goal lies.

#include <optional>
#include <utility>
#include <vector>

#include "server/algorithms/specs.h"
#include "server/search/best_first.h"
#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

void SearchBreadthFirst(const Problem& problem, const Params& /*params*/, SearchContext& context,
                        SearchResult& result) {
  BestFirst(problem, GoalSet(problem, Heuristic::kZero), OldestFirst(), context, result);
  result.optimal = AllStepsCostTheSame(problem.view);
}

void SearchDepthFirst(const Problem& problem, const Params& /*params*/, SearchContext& context,
                      SearchResult& result) {
  BestFirst(problem, GoalSet(problem, Heuristic::kZero), NewestFirst(), context, result);
}

// Depth-first rounds, each one step deeper than the last. The table of depths is kept between
// rounds, so every position short of the limit is known at its least depth and a round enters it
// once, from its parent. With no table a round would take exponential time.
template <typename Tracer>
void Deepen(const Problem& problem, Tracer tracer, SearchContext& context, SearchResult& result) {
  const GoalSet goals(problem, Heuristic::kZero);
  const Space space = problem.space();
  Ending ending(problem, goals, result);
  WaveScratch& scratch = WaveScratch::Fresh(context.workspace, problem.view);
  NodeTable<SearchNode>& nodes = scratch.nodes;
  std::vector<PackedCell>& stack = scratch.list;
  nodes[problem.start].cost = 0;
  nodes[problem.start].set_parent(problem.start);
  tracer.Record(problem.start, TraceEvent::kOpened);
  ending.Consider(problem.start, 0);

  bool went_deeper = true;
  for (int limit = 1; went_deeper; ++limit) {
    went_deeper = false;
    stack.emplace_back(problem.start);
    while (!stack.empty()) {
      const Cell position = stack.back().Unpack();
      stack.pop_back();
      tracer.Record(position, TraceEvent::kClosed);
      const double depth = nodes[position].cost;
      if (depth == limit) {
        if (goals.Arrived(position)) return ending.Arrive(nodes, position);
        if (!context.budget.Work(goals.sight_work())) return ending.Stop(nodes, Reason::kBudget);
        ending.Consider(position, depth);
        went_deeper = true;
        continue;
      }
      if (!context.budget.Expand()) return ending.Stop(nodes, Reason::kBudget);
      const auto enter = [&](Cell next) {
        SearchNode& node = nodes[next];
        if (node.cost == kUnreached) {
          node.cost = depth + 1;
          node.set_parent(position);
          tracer.Record(next, TraceEvent::kOpened);
        }
        if (node.parent() == position) stack.emplace_back(next);
      };
      space.ForEachStep(position, [&](Cell next, int /*direction*/) { enter(next); });
      // Several moves may lead to one position, which must be stacked only once.
      std::optional<Cell> last;
      space.ForEachHopFrom(position, [&](const Hop& hop) {
        if (std::exchange(last, hop.to) != hop.to && !space.IsStep(position, hop.to)) enter(hop.to);
      });
    }
  }
  ending.Stop(nodes, Reason::kUnreachable);
}

void SearchIterativeDeepening(const Problem& problem, const Params& /*params*/,
                              SearchContext& context, SearchResult& result) {
  WithTracer(problem.options, result,
             [&](auto tracer) { Deepen(problem, tracer, context, result); });
  result.optimal = AllStepsCostTheSame(problem.view);
}

}  // namespace

AlgorithmSpec BreadthFirstSpec() {
  return {.name = "bfs",
          .summary = "Breadth-first search.",
          .guarantee = "The fewest steps.",
          .fewest_steps = true,
          .search = SearchBreadthFirst};
}

AlgorithmSpec DepthFirstSpec() {
  return {.name = "dfs",
          .summary = "Depth-first search.",
          .guarantee = "A path, of any cost.",
          .search = SearchDepthFirst};
}

AlgorithmSpec IterativeDeepeningSpec() {
  return {.name = "iddfs",
          .summary = "Depth-first search to ever greater depths, with a table of best depths.",
          .guarantee = "The fewest steps.",
          .fewest_steps = true,
          .search = SearchIterativeDeepening};
}

}  // namespace wayline::server
