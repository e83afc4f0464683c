#pragma once

#include "absl/status/status.h"
#include "server/search/context.h"
#include "server/search/result.h"
#include "server/spaces/space.h"

namespace wayline::server {

// Turns what a search left in `result` into the answer: names its links, and smooths, prices, cuts
// and encodes it. Fails with the budget's interruption.
absl::Status FinishPath(const Space& space, const PathOptions& options, SearchContext& context,
                        SearchResult& result);

}  // namespace wayline::server
