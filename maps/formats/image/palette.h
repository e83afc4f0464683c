#pragma once

#include "maps/formats/color.h"
#include "maps/formats/grid_map.h"

namespace wayline::maps {

// The legend's colour, if it gives one. Else blocked terrain is dark and passable terrain light. A
// familiar name, such as water, mud or danger, sets the hue. Other ground is near white at cost 1
// and sand when cheaper, and runs through green, ochre and plum as it gets dearer.
Color TerrainColor(const Terrain& terrain);

}  // namespace wayline::maps
