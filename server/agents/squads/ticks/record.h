#pragma once

#include <cstdint>

#include "server/world/cell.h"

namespace wayline::server::squads {

// What a squad remembers of one unit. Times are in ticks.
struct Record {
  std::uint64_t id = 0;
  Cell cell;  // These two as at the start of the last tick.
  Cell goal;
  std::uint32_t under_way = 0;  // Since it last arrived. The longest under way goes first.
  std::uint32_t arrived_for = 0;
  int resting = 0;  // Until it may step again.
  // How much further from its goal it is than it has ever been close, and since when.
  std::uint32_t setback = 0;
  std::uint32_t stalled = 0;
  std::uint32_t settles_at = 0;  // Others have its goal, and this distance is as close as it gets.
  std::uint32_t rescues = 0;     // Searches for a way out of its present jam.
};

}  // namespace wayline::server::squads
