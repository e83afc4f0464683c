#pragma once

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/search/algorithm.h"

namespace wayline::server {

// An algorithm with checked parameters: what a group's queries share.
struct Plan {
  static absl::StatusOr<Plan> Create(std::string_view algorithm,
                                     const std::map<std::string, std::string>& params,
                                     const PathOptions& options);

  const AlgorithmSpec* algorithm = nullptr;
  Params params;
  PathOptions options;
};

// Answers one path query in full, overwriting `result`. Fails with kUnimplemented for an option
// that the algorithm cannot honour, and with the budget's interruption if there was one.
// The context's budget must carry the plan's `max_expansions`.
absl::Status FindPath(const MapView& view, const Plan& plan, const PathQuery& query, Avoid avoid,
                      SearchContext& context, SearchResult& result);

}  // namespace wayline::server
