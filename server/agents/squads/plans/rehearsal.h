#pragma once

#include <cstdint>
#include <span>

#include "server/agents/squads/motion/group_search.h"
#include "server/agents/squads/unit.h"

namespace wayline::server::squads {

// Moves the units as a squad until all the movers have arrived. That proves nothing when it fails,
// but a squad breaks one jam at a time, and so gets large units out of tight spots in which a
// search of all the movers is lost.
Finding Rehearse(UnitKinds kinds, std::span<const GridUnit> units, std::span<const Mover> movers,
                 std::int64_t work, SplitMix& random, Effort& effort);

}  // namespace wayline::server::squads
