#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "server/search/context.h"
#include "server/search/frontiers.h"
#include "server/search/problem.h"
#include "server/search/wave.h"

// The loop that the one-way searches share. Its Target, such as a GoalSet, has:
//   Arrived(position)     whether the search may end there
//   Remoteness(position)  what a partial path makes least
//   sight_work()          what Arrived costs, for the budget

namespace wayline::server {

// Notes where a partial path would end, and writes a search's ending into its result.
template <typename Target>
class Ending {
 public:
  Ending(const Problem& problem, const Target& target, SearchResult& result)
      : target_(target), result_(result), partial_(problem.options.partial), best_(problem.start) {}

  void Consider(Cell position, double cost) {
    if (!partial_) return;
    const std::pair rank(target_.Remoteness(position), cost);
    if (rank < best_rank_) {
      best_rank_ = rank;
      best_ = position;
    }
  }

  void Arrive(NodeTable<SearchNode>& nodes, Cell position) {
    result_.outcome = Outcome::kFound;
    SetPath(nodes, position);
  }

  void Stop(NodeTable<SearchNode>& nodes, Reason reason) {
    result_.outcome = partial_ ? Outcome::kPartial : Outcome::kNone;
    result_.reason = reason;
    if (partial_) SetPath(nodes, best_);
  }

 private:
  void SetPath(NodeTable<SearchNode>& nodes, Cell end) {
    AppendAncestry(nodes, end, result_.path);
    std::ranges::reverse(result_.path);
  }

  const Target& target_;
  SearchResult& result_;
  bool partial_;
  Cell best_;
  std::pair<double, double> best_rank_ = {kUnreached, kUnreached};
};

// Closes positions in the frontier's order until one arrives. expand(wave, position) offers the
// position's successors.
template <typename Target, typename Frontier, typename Expand>
void BestFirst(const Problem& problem, const Target& target, Frontier frontier, Expand expand,
               SearchContext& context, SearchResult& result) {
  WithTracer(problem.options, result, [&](auto tracer) {
    Wave wave(problem.space(), context.workspace, frontier, tracer);
    Ending ending(problem, target, result);
    wave.AddSource(problem.start);
    while (const std::optional<Cell> position = wave.Peek()) {
      wave.Close(*position);
      if (target.Arrived(*position)) return ending.Arrive(wave.nodes(), *position);
      ending.Consider(*position, wave.CostTo(*position));
      if (!context.budget.Work(target.sight_work()) || !context.budget.Expand()) {
        return ending.Stop(wave.nodes(), Reason::kBudget);
      }
      expand(wave, *position);
    }
    ending.Stop(wave.nodes(), Reason::kUnreachable);
  });
}

// The same, by steps to the neighbours.
template <typename Target, typename Frontier>
void BestFirst(const Problem& problem, const Target& target, Frontier frontier,
               SearchContext& context, SearchResult& result) {
  const auto expand = [](auto& wave, Cell position) { wave.Expand(position); };
  BestFirst(problem, target, frontier, expand, context, result);
}

}  // namespace wayline::server
