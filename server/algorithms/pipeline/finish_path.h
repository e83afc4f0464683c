#pragma once

#include <span>

#include "absl/status/status.h"
#include "server/search/context.h"
#include "server/search/result.h"
#include "server/spaces/map_view.h"
#include "server/spaces/space.h"

namespace wayline::server {

// What a path of straight and diagonal runs costs, from the terrain's own costs and √2.
double GridPathCost(const MapView& view, std::span<const Cell> path);
double AnyAnglePathCost(const MapView& view, std::span<const Cell> path);

// Turns what a search left in `result` into the answer: smooths, prices, cuts and encodes the path.
// Fails with the budget's interruption.
absl::Status FinishPath(const MapView& view, const BitGrid& open, const PathOptions& options,
                        SearchContext& context, SearchResult& result);

}  // namespace wayline::server
