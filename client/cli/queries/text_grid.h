// Grids drawn in a terminal.
#pragma once

#include <functional>
#include <string>

#include "wayline/requests.h"

namespace wayline::cli {

// Whether DrawGrid's text would fit a large terminal.
bool FitsTerminal(v1::Topology topology, int width, int height);

// `symbol` gives one character for each cell of `area`. Hexes stand apart, with their rows or
// columns shifted as on the map.
std::string DrawGrid(v1::Topology topology, Rect area,
                     const std::function<std::string(Cell)>& symbol);

}  // namespace wayline::cli
