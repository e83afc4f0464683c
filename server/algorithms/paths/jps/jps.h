#pragma once

#include <span>

#include "server/search/algorithm.h"

namespace wayline::server {

class JumpTable;

// Jump point search on plain ground, to the nearest of `arrivals`, of which there is at least one.
// Does a SearchFunction's duties, but gives no partial path if none can be reached. `table` may be
// null; it serves only a single arrival, and must be null if the problem avoids cells.
void SearchJumpPoints(const Problem& problem, std::span<const Cell> arrivals,
                      const JumpTable* table, SearchContext& context, SearchResult& result);

}  // namespace wayline::server
