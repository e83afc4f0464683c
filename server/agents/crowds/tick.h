#pragma once

#include "absl/status/statusor.h"
#include "server/agents/crowds/ground.h"
#include "server/search/context.h"

namespace wayline::server::crowds {

// One tick of a crowd on any ground, as MoveCrowd describes it.
absl::StatusOr<CrowdAnswer> RunTick(Ground& ground, const CrowdQuery& query,
                                    SearchContext& context);

}  // namespace wayline::server::crowds
