#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "server/search/algorithm.h"

namespace wayline::server {

// A* on a bucket queue, for any costs on a map without links, to the nearest of `arrivals`, of
// which there is at least one. Does a SearchFunction's duties, but gives no partial path if none
// can be reached. Returns false, with nothing found, if it needs more expansions than `patience`.
bool SearchByBuckets(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                     SearchResult& result,
                     std::uint64_t patience = std::numeric_limits<std::uint64_t>::max());

}  // namespace wayline::server
