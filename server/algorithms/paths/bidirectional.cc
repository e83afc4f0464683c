// Searches from both ends. First contact is not the answer: they go on until the two frontiers'
// lowest priorities add up to the best way found, so that no cheaper one can remain.

#include <cstdint>
#include <optional>

#include "server/algorithms/paths/heuristic_param.h"
#include "server/algorithms/specs.h"
#include "server/search/best_first.h"
#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

template <typename Frontier, typename Tracer>
class TwoWaves {
 public:
  TwoWaves(const Problem& problem, const GoalSet& goals, Frontier forward, Frontier backward,
           Tracer tracer, SearchContext& context)
      : problem_(problem),
        goals_(goals),
        budget_(context.budget),
        forward_(problem.space(), context.workspace, forward, tracer),
        backward_(problem.space(), context.workspace, backward, tracer) {}

  void Run(SearchResult& result) {
    Ending ending(problem_, goals_, result);
    forward_.AddSource(problem_.start);
    if (!AddArrivals()) return ending.Stop(forward_.nodes(), Reason::kBudget);

    for (bool forward_turn = true;; forward_turn = !forward_turn) {
      const std::optional<Cell> ahead = forward_.Peek();
      const std::optional<Cell> behind = backward_.Peek();
      // A partial path needs the forward side's whole region, even once the other has run dry.
      const bool flooding = problem_.options.partial && best_ == kUnreached;
      if (!ahead || (!behind && !flooding)) break;
      if (behind && PriorityOf(forward_, *ahead) + PriorityOf(backward_, *behind) >= best_) break;

      if (problem_.options.partial) ending.Consider(*ahead, forward_.CostTo(*ahead));
      if (!budget_.Expand()) return ending.Stop(forward_.nodes(), Reason::kBudget);
      if (forward_turn || !behind) {
        Advance(forward_, *ahead, backward_);
      } else {
        Advance(backward_, *behind, forward_);
      }
    }
    if (best_ == kUnreached) return ending.Stop(forward_.nodes(), Reason::kUnreachable);
    ending.Arrive(forward_.nodes(), meeting_);
    result.path.pop_back();
    AppendAncestry(backward_.nodes(), meeting_, result.path);
  }

 private:
  // Starts the backward side from every position where the unit could arrive.
  bool AddArrivals() {
    for (const Cell goal : problem_.goals) {
      const Rect box = goals_.Around(goal, problem_.range);
      for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) {
          if (!budget_.Work(1 + goals_.sight_work())) return false;
          const Cell position = {x, y};
          if (problem_.rows.Test(position) && problem_.view.Reaches(problem_.start, position) &&
              goals_.ArrivedAt(position, goal)) {
            backward_.AddSource(position);
          }
        }
      }
    }
    return true;
  }

  static double PriorityOf(const auto& wave, Cell position) {
    return wave.frontier().PriorityOf(position, wave.CostTo(position));
  }

  void Advance(auto& wave, Cell position, const auto& other) {
    wave.Close(position);
    wave.Expand(position, [&](Cell next, double cost) {
      const double through = cost + other.CostTo(next);
      if (through < best_) {
        best_ = through;
        meeting_ = next;
      }
    });
  }

  const Problem& problem_;
  const GoalSet& goals_;
  Budget& budget_;
  Wave<Frontier, Tracer, Side::kForward> forward_;
  Wave<Frontier, Tracer, Side::kBackward> backward_;
  double best_ = kUnreached;  // The cheapest way found so far, which passes `meeting_`.
  Cell meeting_;
};

template <typename Frontier>
void SearchFromBothEnds(const Problem& problem, const GoalSet& goals, Frontier forward,
                        Frontier backward, SearchContext& context, SearchResult& result) {
  WithTracer(problem.options, result, [&](auto tracer) {
    TwoWaves(problem, goals, forward, backward, tracer, context).Run(result);
  });
}

void SearchBidirectionalBfs(const Problem& problem, const Params& /*params*/,
                            SearchContext& context, SearchResult& result) {
  SearchFromBothEnds(problem, GoalSet(problem, Heuristic::kZero), OldestFirst(), OldestFirst(),
                     context, result);
  result.optimal = AllStepsCostTheSame(problem.view);
}

void SearchBidirectionalDijkstra(const Problem& problem, const Params& /*params*/,
                                 SearchContext& context, SearchResult& result) {
  const LowestFirst frontier(CostSoFar{});
  SearchFromBothEnds(problem, GoalSet(problem, Heuristic::kZero), frontier, frontier, context,
                     result);
  result.optimal = true;
}

// Each side adds half the difference of the two estimates. These potentials are consistent and
// cancel out at every position, so Dijkstra's stopping rule still holds.
void SearchBidirectionalAStar(const Problem& problem, const Params& params, SearchContext& context,
                              SearchResult& result) {
  const Heuristic heuristic = ChosenHeuristic(params, problem);
  const GoalSet goals(problem, heuristic);
  const LowerBound from_start(problem.view, heuristic, {&problem.start, 1}, Ruler(problem.view), 0,
                              Side::kBackward);
  const auto frontier = [&](double share) {
    return LowestFirst([&goals, &from_start, share](Cell position, double cost) {
      return cost + share * (goals.Estimate(position) - from_start(position));
    });
  };
  SearchFromBothEnds(problem, goals, frontier(0.5), frontier(-0.5), context, result);
  result.optimal = IsAdmissible(heuristic, problem.view);
}

}  // namespace

AlgorithmSpec BidirectionalBfsSpec() {
  return {.name = "bidirectional-bfs",
          .summary = "Breadth-first search from both ends.",
          .guarantee = "The fewest steps.",
          .fewest_steps = true,
          .search = SearchBidirectionalBfs};
}

AlgorithmSpec BidirectionalDijkstraSpec() {
  return {.name = "bidirectional-dijkstra",
          .summary = "Dijkstra's search from both ends.",
          .guarantee = "The cheapest path.",
          .optimal = true,
          .search = SearchBidirectionalDijkstra};
}

AlgorithmSpec BidirectionalAStarSpec() {
  return {.name = "bidirectional-astar",
          .summary = "A* from both ends, with balanced estimates.",
          .guarantee = "The cheapest path, except by manhattan with diagonal steps.",
          .optimal = true,
          .params = {HeuristicParam()},
          .search = SearchBidirectionalAStar};
}

}  // namespace wayline::server
