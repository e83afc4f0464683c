#pragma once

#include <vector>

#include "server/search/problem.h"
#include "server/search/workspace.h"

namespace wayline::server {

// `route` is a cheapest one on `ground`, where no step is dearer than for the problem's unit.
// Returns whether the unit can take it at that same cost, so that it is still a cheapest one. On
// plain ground it may first reorder steps to pass what is in the way.
bool MendRoute(const Problem& problem, const MapView& ground, Workspace& workspace,
               std::vector<Cell>& route);

}  // namespace wayline::server
