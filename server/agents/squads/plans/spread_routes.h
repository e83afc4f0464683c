#pragma once

#include <span>
#include <vector>

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"

namespace wayline::server::squads {

// A cell for each tick from 0, until the unit has arrived for good.
using TimedPath = std::vector<Cell>;

// For each mover that is not idle, a route that ignores time but shuns those of the others, above
// all where they come the other way (after Chen and others, 2024). So aisles become one-way streets
// before any unit moves. Routes that `work` does not suffice for are empty.
std::vector<TimedPath> SpreadRoutes(std::span<const Mover> movers, std::int64_t work,
                                    Effort& effort);

}  // namespace wayline::server::squads
