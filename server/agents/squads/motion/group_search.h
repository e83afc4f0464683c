#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/search/split_mix.h"

// Searches over the formations of several movers, for a way to one in which all have arrived.

namespace wayline::server::squads {

struct Finding {
  enum class Verdict : std::uint8_t {
    kFound,
    kImpossible,  // Proved.
    kOutOfWork,   // Or the effort has stopped.
    kOutOfRoom,
  };

  Verdict verdict = Verdict::kOutOfWork;
  Manoeuvre manoeuvre;  // If found.
  Formation closest;    // Of SearchLazily: the one seen in which most movers had arrived.
};

// What one search may keep.
inline constexpr std::size_t kSearchRoom = std::size_t{256} << 20;
inline constexpr std::size_t kMostForExactSearch = 6;

// LaCAM (Okumura, 2023), for any number: depth first, with Pibt proposing each next formation. A
// formation that is met again gets more and more of its moves dictated, until all that can follow
// it have been tried. So it is complete, but its way may be long.
Finding SearchLazily(std::span<const Mover> movers, std::int64_t work, SplitMix& random,
                     Effort& effort);

// A*, for up to kMostForExactSearch, which moves one unit at a time (Standley, 2010). If distances
// are in ticks it finds the least sum of arrival ticks, and kImpossible then means that there is
// none below `sum_below`.
Finding SearchExactly(std::span<const Mover> movers, std::int64_t work, Effort& effort,
                      std::uint64_t sum_below = std::numeric_limits<std::uint64_t>::max());

// By whichever of the two suits their number.
Finding SearchGroup(std::span<const Mover> movers, std::int64_t work, SplitMix& random,
                    Effort& effort);

// `first`, and then the movers nearest to it in a formation that could meet it: `count` at most.
std::vector<int> GroupAround(int first, std::size_t count, std::span<const Mover> movers,
                             std::span<const Cell> formation);

}  // namespace wayline::server::squads
