#pragma once

#include "server/index/mesh_sight/mesh_route.h"
#include "server/search/budget.h"
#include "server/spaces/mesh/mesh_queries.h"

namespace wayline::server {

// The straight walk toward a position. It is clear only if it comes out on that position's storey.
MeshRay WalkToward(const MeshView& view, const MeshSpot& from, Point3 to, Budget& budget);

// What the route would cost if all of its ground were the view's cheapest.
double LeastCostOf(const MeshView& view, const MeshRoute& route);
// What it does cost. Infinite if a leg cannot be walked.
double CostOfRoute(const MeshView& view, const MeshRoute& route, Budget& budget);

// Ends the route where its cost comes to `max_cost`, or before a link that would pass that.
void CutAtCost(const MeshView& view, double max_cost, Budget& budget, MeshRoute& route);

}  // namespace wayline::server
