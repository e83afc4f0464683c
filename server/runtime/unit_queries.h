#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "server/agents/crowds/crowd_query.h"
#include "server/agents/squads/plan.h"
#include "server/agents/squads/squad.h"
#include "server/spaces/costs/extra_costs.h"

// The queries about many units, as they are before their map is known.

namespace wayline::server {

// Enough of a tick's units to stand for the routes that it asks for, since each keeps its own for
// many ticks.
constexpr std::size_t TripsOfTick(std::size_t units) { return 1 + units / 16; }

template <typename Question>
struct WithKinds {
  Question question;
  std::vector<Profile> other_kinds;  // Kind 0 is the group's profile, and these follow it.
};

struct CrowdTick {
  CrowdQuery question;
  bool on_mesh = false;  // Whether its positions came as points of a mesh.
};

// What a query's units meet besides the map. The view has these extra costs already.
struct Surroundings {
  const MapView& view;
  Avoid avoid;
  std::span<const ExtraCost> extra_costs;
};

absl::StatusOr<SquadAnswer> MoveUnits(const WithKinds<SquadQuery>& query,
                                      const Surroundings& around, SearchContext& context);
absl::StatusOr<PlanAnswer> MoveUnits(const WithKinds<PlanQuery>& query, const Surroundings& around,
                                     SearchContext& context);
absl::StatusOr<CrowdAnswer> MoveUnits(const CrowdTick& query, const Surroundings& around,
                                      SearchContext& context);

}  // namespace wayline::server
