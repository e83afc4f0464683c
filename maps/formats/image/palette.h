#pragma once

#include <cstdint>

#include "maps/formats/grid_map.h"

namespace wayline::maps {

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Color&) const = default;
};

// `share` of the way from one colour to the other.
Color Blend(Color from, Color to, double share);

// Blocked terrain is dark and passable terrain light: near white at cost 1, a deeper blue the
// dearer, sand when cheaper. Nothing rests on telling red from green.
Color TerrainColor(const Terrain& terrain);

}  // namespace wayline::maps
