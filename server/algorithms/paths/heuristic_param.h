#pragma once

#include <optional>

#include "server/search/algorithm.h"
#include "server/search/heuristic.h"

namespace wayline::server {

// The parameter `heuristic`, which every informed algorithm takes.
ParamSpec HeuristicParam();

// Empty if the choice is left to the algorithm.
std::optional<Heuristic> NamedHeuristic(const Params& params);

inline Heuristic ChosenHeuristic(const Params& params, const Problem& problem) {
  return NamedHeuristic(params).value_or(TightestHeuristic(problem.view.diagonal()));
}

}  // namespace wayline::server
