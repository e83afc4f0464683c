#pragma once

#include "server/algorithms/mesh/mesh_paths.h"
#include "server/algorithms/mesh/trip.h"

namespace wayline::server {

// Replaces the trip's shortest path by a cheaper one, if it finds any before the budget refuses.
// One that it tries is the path that Detour's method would give.
void CheapenOnMixedCosts(const MeshTrip& trip, SearchContext& context, MeshPath& path);

}  // namespace wayline::server
