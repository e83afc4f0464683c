#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "server/search/budget.h"
#include "server/search/query.h"
#include "server/spaces/space.h"

namespace wayline::server {

// A cell of a target's route.
struct Stop {
  Cell cell;
  double cost = 0;  // From the route's start.
  // Of the step back to the stop before, for the unit that intercepts. Infinite if there is none.
  double cost_back = 0;
};

// Lists each cell of the query's route. The target walks `target`, and the unit `unit`. The error
// names the leg that cannot be walked.
absl::StatusOr<std::vector<Stop>> ListStops(const Space& target, const Space& unit,
                                            const InterceptQuery& query, Budget& budget);

}  // namespace wayline::server
