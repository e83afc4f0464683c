#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/agents/crowds/ground.h"
#include "server/search/budget.h"

namespace wayline::server::crowds {

struct WayRoundQuery {
  Footing start;
  Spot target;
  double spacing = 0;  // The least between the points that are tried.
  double range = 0;    // To come this near, and in sight, is enough.
};

// As Ground::Walk, for one disc and whatever else is in its way.
using WalkFunction = absl::FunctionRef<std::optional<Footing>(const Footing& from, Vector2 to)>;

// A short search in continuous space, for what a map's own paths know nothing of. Appends the
// corners between start and target. False if there is no way nearby, or the budget refuses.
bool AppendWayRound(const Ground& ground, const WayRoundQuery& query, WalkFunction walk,
                    Budget& budget, std::vector<Spot>& corners);

}  // namespace wayline::server::crowds
