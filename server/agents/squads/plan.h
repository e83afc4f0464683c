#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/agents/squads/unit.h"
#include "server/search/context.h"
#include "server/search/result.h"

namespace wayline::server {

struct PlanQuery {
  std::vector<GridUnit> units;
  // Time on the clock, from the call. Without one the planner searches until it has a plan or a
  // proof that there is none, improves the plan by a fixed amount of work, and so gives one answer
  // for one seed.
  std::optional<std::chrono::milliseconds> budget;
  std::uint64_t seed = 0;
};

// A link leads from the unit's cell at this tick to that at the next.
struct PlanLink {
  std::size_t unit = 0;
  int tick = 0;
  const Link* link = nullptr;  // Lives as long as the snapshot.
};

struct PlanAnswer {
  Outcome outcome = Outcome::kNone;  // kFound or kNone.
  // Of kNone: kUnreachable if it is proved that there is no plan, or kBudget if time, the budget's
  // expansions or the search's own room ran out first.
  Reason reason = Reason::kNone;
  // By unit, if found: its cell at each tick from 0 until it arrives for good. An idle unit ends
  // where it has stepped aside to.
  std::vector<std::vector<Cell>> paths;
  std::vector<PlanLink> links;        // By unit, then by tick.
  std::vector<UnitProblem> problems;  // By unit, whatever the outcome.
  std::uint64_t sum_of_ticks = 0;
  std::uint64_t lower_bound = 0;  // The sum if each unit were alone.
  bool optimal = false;           // Whether it is proved that no plan has a smaller sum.
};

// Routes on which all units reach their goals and none collide. Fails with kInvalidArgument past
// the limits of unit.h, or with the budget's interruption.
absl::StatusOr<PlanAnswer> PlanRoutes(UnitKinds kinds, const PlanQuery& query,
                                      SearchContext& context);

}  // namespace wayline::server
