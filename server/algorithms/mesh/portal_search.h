#pragma once

#include <cstdint>
#include <optional>

#include "server/algorithms/mesh/corridor.h"
#include "server/search/context.h"

namespace wayline::server {

// Where a search may cross from one polygon to the next.
enum class Crossings : std::uint8_t {
  // As Detour does: a polygon is where it was first entered, at the middle of that edge.
  kMidpoints,
  // At the ends of each edge, and at even steps between them.
  kSpread,
};

// A* at the terrains' costs. Empty if the budget refuses.
std::optional<Corridor> SearchPortals(const MeshTrip& trip, Crossings crossings,
                                      SearchContext& context);

}  // namespace wayline::server
