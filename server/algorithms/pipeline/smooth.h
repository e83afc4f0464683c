#pragma once

#include <vector>

#include "server/search/budget.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// Drops points of `path` wherever a line that skips them is clear in `open`, costs no more and
// crosses no dearer terrain. Each leg given must be a clear line or one legal step.
void Smooth(const MapView& view, const BitGrid& open, Budget& budget, std::vector<Cell>& path);

}  // namespace wayline::server
