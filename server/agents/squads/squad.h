#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "server/agents/squads/unit.h"
#include "server/search/context.h"

namespace wayline::server {

struct SquadQuery {
  std::vector<GridUnit> units;
};

// Each list has an entry for each unit of the query.
struct SquadAnswer {
  std::vector<Cell> cells;  // Where it is after this tick.
  std::vector<UnitProblem> problems;
  std::vector<const Link*> links;  // The link that it takes, or null. Lives as the snapshot does.
  bool resumed = false;            // Whether the seeker remembered an earlier tick.
};

// One tick: every unit waits or takes one step, and none collide. Priorities, waits and distance
// tables are kept in `context.seeker`, which may be null. `context.indexes` are those of the first
// kind. Fails with kInvalidArgument past the limits of unit.h, or with the budget's interruption.
absl::StatusOr<SquadAnswer> MoveSquad(UnitKinds kinds, const SquadQuery& query,
                                      SearchContext& context);

}  // namespace wayline::server
