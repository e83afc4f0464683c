#pragma once

#include "server/search/problem.h"
#include "server/search/result.h"
#include "server/search/seeker_state.h"

// What `auto` remembers for a seeker. The rest of a cheapest path is a cheapest path, so a seeker
// that is still on its own needs no search. With a null `seeker` both functions do nothing.

namespace wayline::server {

// Fills the cleared `result` and returns true if the start is on the last path, and the goals,
// options, profile and map version are the same.
bool ResumeLastPath(const Problem& problem, SeekerMemory* seeker, SearchResult& result);

// `result` is an exact search's answer to `problem`, as a SearchFunction leaves it.
void RememberLastPath(const Problem& problem, SeekerMemory* seeker, const SearchResult& result);

}  // namespace wayline::server
