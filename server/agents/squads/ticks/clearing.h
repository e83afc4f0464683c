#pragma once

#include <span>

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/search/split_mix.h"

namespace wayline::server::squads {

// A manoeuvre in which the first mover arrives because all the others leave, pushing it back out of
// a dead end if need be. It suits more movers than a search could handle. Empty if it fails.
Manoeuvre ClearTheWay(std::span<const Mover> group, SplitMix& random, Effort& effort);

}  // namespace wayline::server::squads
