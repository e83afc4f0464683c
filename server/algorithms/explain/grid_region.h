#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/search/context.h"
#include "server/search/query.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

struct CellMask {
  FloorRect rect;
  std::string bits;
};

struct GridRegion {
  std::vector<CellMask> masks;
  std::uint64_t cells = 0;
};

// Every position that the query's unit can reach. Its start and one goal must be on the map. Stops
// early if the budget refuses.
GridRegion RegionOfStart(const MapView& view, const PathQuery& query, Avoid avoid, int snap_radius,
                         SearchContext& context);

}  // namespace wayline::server
