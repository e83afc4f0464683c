// Paths drawn over their map, as text or in a picture.
#pragma once

#include <string>
#include <vector>

#include "maps/render/picture.h"
#include "wayline/map_data.h"

namespace wayline::cli {

// A query and its path.
struct DrawnTrip {
  std::vector<Cell> given;  // The start, then the goals or the threats.
  v1::PathAnswer path;
};

// Each floor that the trip touches, in the order that it does. `target_mark` shows the goals or the
// threats.
std::string DrawAsText(const MapData& map, const DrawnTrip& trip, const char* target_mark);

maps::Overlay OverlayOf(const std::vector<DrawnTrip>& trips);

}  // namespace wayline::cli
