#pragma once

#include <cstdint>
#include <span>

#include "server/search/query.h"
#include "server/spaces/bit_grid.h"
#include "server/spaces/map_view.h"
#include "server/spaces/space.h"

namespace wayline::server {

// A path query as an algorithm meets it: checked, snapped, and with its avoided cells applied.
// The start is open and is not yet an arrival. At range 0 and without `partial`, the start reaches
// every goal, if no cell is avoided.
struct Problem {
  const MapView& view;
  // Open positions, less those that touch an avoided cell. Search these, not the view's.
  const BitGrid& rows;
  const BitGrid& columns;
  // Whether those differ from the view's. Regions and labels know nothing of avoided cells.
  bool avoiding = false;
  Avoid avoided = {};  // As the query named them. Some may be off the map, or have been ignored.

  Cell start;
  // At range 0 and without `partial`, each is an open position. Otherwise each is on the map.
  std::span<const Cell> goals;
  double range = 0;
  bool require_sight = false;
  std::uint64_t seed = 0;
  const PathOptions& options;
  // The cells that sight passes, less the avoided ones. Null stands for the view's.
  const BitGrid* passable_cells = nullptr;

  Space space() const { return {view, rows}; }

  // Whether the unit meets anything that an index of its view does not show.
  bool altered() const { return avoiding || view.extra_costs() != nullptr; }

  // The common case: to one open position, exactly.
  bool PointToPoint() const { return goals.size() == 1 && range == 0 && rows.Test(goals[0]); }
};

}  // namespace wayline::server
