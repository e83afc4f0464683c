#pragma once

#include <span>

#include "server/agents/squads/motion/group_search.h"
#include "server/agents/squads/unit.h"

namespace wayline::server::squads {

// Any plan, or a proof that there is none. Searches of all the movers are begun afresh with ever
// more work, so that one bad turn cannot hold up the answer. Between them it rehearses, and looks
// for a few movers that could not arrive even by themselves, which proves in moments what a search
// of all never would.
Finding FindFirstPlan(UnitKinds kinds, std::span<const GridUnit> units,
                      std::span<const Mover> movers, std::span<const int> lone_ticks,
                      SplitMix& random, Effort& effort);

// About the work in which a search of all the movers succeeds if nothing holds them up.
std::int64_t WorkOfPlainSearch(std::span<const Mover> movers, std::span<const int> lone_ticks);

}  // namespace wayline::server::squads
