#pragma once

#include <cstdint>
#include <span>

#include "server/search/algorithm.h"

namespace wayline::server {

class Landmarks;

// The largest map to search without landmarks: each worker keeps 9 bytes for each of its cells.
inline constexpr std::int64_t kMaxBucketAStarCells = 2048 * 2048;

// A* on a bucket queue and flat tables, for any costs and diagonal rule, to the nearest of
// `arrivals`, of which there is at least one. Does a SearchFunction's duties, but gives no partial
// path if none can be reached. `landmarks` may be null.
void SearchByBuckets(const Problem& problem, std::span<const Cell> arrivals,
                     const Landmarks* landmarks, SearchContext& context, SearchResult& result);

}  // namespace wayline::server
