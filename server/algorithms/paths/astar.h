#pragma once

#include "server/search/algorithm.h"

namespace wayline::server {

// A* with the tightest admissible heuristic. It is exact for every problem, so `auto` can always
// fall back on it. Does a SearchFunction's duties, and leaves `result.algorithm` alone.
void SearchAStar(const Problem& problem, SearchContext& context, SearchResult& result);

// The FleeFunction of that search.
absl::StatusOr<Heuristic> FleeByAStar(const Params& params);

}  // namespace wayline::server
