#pragma once

#include <span>

#include "absl/status/status.h"
#include "server/search/context.h"
#include "server/search/result.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// What a path of straight and diagonal runs costs, from the terrain's own costs and √2.
double GridPathCost(const MapView& view, std::span<const Cell> path);
double AnyAnglePathCost(const MapView& view, std::span<const Cell> path);

// A limit on cost that 0.1 + 0.1 + 0.1 meets as well as 0.3 does.
inline double WithRoundingMargin(double cost) { return cost * (1 + 1e-12); }

// Turns what a search left in `result` into the answer: smooths, prices, cuts and encodes the path.
// Fails with the budget's interruption.
absl::Status FinishPath(const MapView& view, const BitGrid& open, const PathOptions& options,
                        SearchContext& context, SearchResult& result);

}  // namespace wayline::server
