#pragma once

#include <span>

#include "server/agents/squads/motion/pibt.h"
#include "server/agents/squads/ticks/outlook.h"
#include "server/agents/squads/ticks/record.h"

// How units come to rest round a goal that not all of them can have.

namespace wayline::server::squads {

// The free position nearest to a goal that a fixed unit covers, or the goal if none is near.
Cell FreePositionNear(const Ground& ground, Cell goal, Effort& effort);

// Sets how near is near enough for each mover: for those that share a goal, the distance within
// which there is room for all.
void SetGatheringRadii(std::span<Mover> movers, std::span<const Record> records,
                       GoalTable::Tools tools);

// Has a mover settle where it is, if it is held up by one that has arrived and wants the same
// cells. Returns whether any did. `tick` must have begun.
bool SettleBehindRivals(std::span<Mover> movers, std::span<Record> records, const Pibt& tick);

}  // namespace wayline::server::squads
