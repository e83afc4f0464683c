#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/corner_labels/corner_graph.h"
#include "server/index/large_vector.h"
#include "server/spaces/packed_cell.h"
#include "server/world/memory_budget.h"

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
  // Longer than any distance in a label. With a hop across the largest map it stays below 2^31.
  static constexpr std::uint32_t kFar = 3U << 29;
  static constexpr std::size_t kBytesPerEntry =
      sizeof(Entry) + sizeof(std::uint32_t) + sizeof(Waypoint);

  // Empty if it is over the budget, or if a distance reaches kFar.
  static std::optional<Labelling> Build(const CornerGraph& graph, BuildBudget& budget);

  std::vector<std::vector<Entry>> labels;                   // By corner, in order of hub.
  std::vector<std::vector<std::uint32_t>> first_waypoints;  // One for each of those entries.
  LargeVector<Waypoint> waypoints;
  std::vector<CornerId> hubs;
  MemoryCharge charge{MemoryUse::kDerived};
};

}  // namespace wayline::server
