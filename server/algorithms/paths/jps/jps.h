#pragma once

#include <span>

#include "server/search/algorithm.h"

namespace wayline::server {

// Jump point search on plain ground, to the nearest of `arrivals`, of which there is at least one.
// Does a SearchFunction's duties, but gives no partial path if none can be reached.
void SearchJumpPoints(const Problem& problem, std::span<const Cell> arrivals,
                      SearchContext& context, SearchResult& result);

}  // namespace wayline::server
