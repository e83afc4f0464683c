#pragma once

#include "server/search/algorithm.h"

// Leading a target whose route is not known. A seeker judges from its last goals and starts where
// the target is going and how fast. Its path goes to where they should meet, and from there back
// along the target's way, so it still ends at the goal.

namespace wayline::server {

// The parameter `lead`, which an algorithm that leads must have.
ParamSpec LeadParam();

// Runs `search` toward the meeting, or on the problem as it is if there is no lead to take.
void SearchWithLead(SearchFunction search, const Problem& problem, const Params& params,
                    SearchContext& context, SearchResult& result);

template <SearchFunction kSearch>
void Leading(const Problem& problem, const Params& params, SearchContext& context,
             SearchResult& result) {
  if (context.seeker == nullptr) return kSearch(problem, params, context, result);
  SearchWithLead(kSearch, problem, params, context, result);
}

}  // namespace wayline::server
