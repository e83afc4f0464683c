// What the server says of a map, as JSON and for people.
#pragma once

#include <cstdint>
#include <string>

#include "client/common/positions.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::cli {

Json MapJson(const v1::MapInfo& map);
// Several lines.
std::string DescribeMap(const v1::MapInfo& map);
// "64 x 48", "64 x 48 hexes", "64 x 48 on 3 floors" or "a mesh of 12 polygons".
std::string DescribeSize(const v1::Layout& layout);
// "?" for an id that the legend lacks.
std::string SymbolOf(const v1::Layout& layout, std::uint32_t id);
Json LinkJson(const v1::Link& link, const Positions& positions);

}  // namespace wayline::cli
