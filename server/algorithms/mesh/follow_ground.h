#pragma once

#include "server/index/mesh_sight/mesh_route.h"
#include "server/search/budget.h"

namespace wayline::server {

// Adds a point to the route's walks wherever the ground's slope changes under them. A step has two,
// one above the other. Seen from above the route stays the same.
void FollowGround(const MeshView& view, Budget& budget, MeshRoute& route);

}  // namespace wayline::server
