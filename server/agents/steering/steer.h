#pragma once

#include "absl/status/statusor.h"
#include "server/search/algorithm.h"

namespace wayline::server {

// One step of potential-field steering. `view` is null when there is no map. `params` are those of
// the algorithm "potential-field".
absl::StatusOr<SteerAnswer> Steer(const MapView* view, const Params& params,
                                  const SteerQuery& query, SearchContext& context);

}  // namespace wayline::server
