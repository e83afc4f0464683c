#pragma once

#include <span>

#include "server/algorithms/algorithm.h"

namespace wayline::server {

class Landmarks;

// A* guided by landmarks, to the nearest of `arrivals`, of which there is at least one. Does a
// SearchFunction's duties, but gives no partial path if none can be reached.
void SearchByLandmarks(const Problem& problem, std::span<const Cell> arrivals,
                       const Landmarks& landmarks, SearchContext& context, SearchResult& result);

}  // namespace wayline::server
