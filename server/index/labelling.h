#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/corner_graph.h"

namespace wayline::server {

// For each corner, its distances to a few others, its hubs. Any two connected corners have a hub
// in common that lies on a shortest path between them.
struct Labelling {
  struct Entry {
    std::uint32_t hub;  // Hubs are numbered from the most useful.
    std::uint32_t distance;
  };
  // A corner on the way to one hub. The hub's own waypoint is its own `next`.
  struct Waypoint {
    PackedCell cell;
    std::uint32_t next;
  };
  static constexpr std::size_t kBytesPerEntry =
      sizeof(Entry) + sizeof(std::uint32_t) + sizeof(Waypoint);

  // Empty if it is over the budget, of which `bytes_taken` are gone, or if a distance is too long
  // for an entry.
  static std::optional<Labelling> Build(const CornerGraph& graph, std::size_t bytes_taken,
                                        BuildBudget& budget);

  std::vector<std::vector<Entry>> labels;                   // By corner, in order of hub.
  std::vector<std::vector<std::uint32_t>> first_waypoints;  // One for each of those entries.
  std::vector<Waypoint> waypoints;
};

}  // namespace wayline::server
