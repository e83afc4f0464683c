#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/mesh_labels/sight_table.h"

namespace wayline::server {

// For each zone, the lengths of the ways between its stop and a few others, its hubs. It lists only
// the ways that use the stop's other zone, since a route is not shortest unless it does.
struct ZoneLabels {
  // A stop on the way between a hub and another stop. The hub's is its own `next`.
  struct Waypoint {
    StopId stop;
    std::uint32_t next;
  };

  std::size_t bytes() const;

  std::vector<std::uint32_t> first_entry;  // By zone, and one more.
  // These three by entry. A zone's are in order of hub.
  std::vector<std::uint32_t> hubs;
  std::vector<double> lengths;
  std::vector<std::uint32_t> first_waypoints;
  std::vector<Waypoint> waypoints;
};

// If a shortest route comes in by one zone and goes out by another, then some hub on it, or on one
// as short, is in the first's `to_hubs` and the second's `from_hubs`.
struct ZoneLabelling {
  // Empty if the budget refuses. `bytes_beside` count against it.
  static std::optional<ZoneLabelling> Build(const StopGraph& graph, std::size_t bytes_beside,
                                            BuildBudget& budget);

  const ZoneLabels& to_hubs() const { return directions.front(); }
  const ZoneLabels& from_hubs() const { return directions.back(); }

  std::vector<ZoneLabels> directions;  // Only one if every stride can be walked both ways.
};

}  // namespace wayline::server
