// Between a legend as files hold it and as the server does.
#pragma once

#include <vector>

#include "maps/formats/grid_map.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::cli {

std::vector<maps::Terrain> FileLegend(const v1::Layout& layout);
void AddLegend(const std::vector<maps::Terrain>& legend, v1::Layout& layout);

}  // namespace wayline::cli
