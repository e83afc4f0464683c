// Between maps as files hold them and maps as the server does.
#pragma once

#include <cstdint>

#include "maps/formats/grid_map.h"
#include "wayline/map_data.h"

namespace wayline::cli {

inline maps::Cell FileCell(Cell cell) { return {cell.x, cell.y, cell.floor}; }
maps::Topology FileTopology(v1::Topology topology);
maps::Placement PlacementOf(const v1::Layout& layout);
// Its terrain's position in the legend, however the obstacle names it.
std::uint8_t TerrainIdOf(const v1::Obstacle& obstacle, const v1::Layout& layout);

v1::Layout LayoutOf(const maps::GridMap& map);
v1::Furnishings FurnishingsOf(const maps::GridMap& map);

maps::GridMap ToGridMap(MapParts map);
// With the obstacles painted in.
maps::GridMap ToGridMap(MapData map);

}  // namespace wayline::cli
