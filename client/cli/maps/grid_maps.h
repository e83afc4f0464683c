// Between maps as files hold them and maps as the server does.
#pragma once

#include <string>

#include "client/common/output.h"
#include "maps/formats/grid_map.h"
#include "wayline/map_data.h"

namespace wayline::cli {

v1::Layout LayoutOf(const maps::GridMap& map);
maps::GridMap ToGridMap(MapData map);

Json MapJson(const v1::MapInfo& map);
// Several lines for people.
std::string DescribeMap(const v1::MapInfo& map);

}  // namespace wayline::cli
