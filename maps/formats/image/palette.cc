#include "maps/formats/image/palette.h"

#include <algorithm>
#include <cmath>

#include "maps/formats/legend.h"

namespace wayline::maps {

Color Blend(Color from, Color to, double share) {
  const auto mix = [&](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, std::clamp(share, 0.0, 1.0))));
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

Color TerrainColor(const Terrain& terrain) {
  if (terrain.blocked) {
    const bool plain = terrain.symbol == "#" || terrain.symbol == "@" || terrain.symbol == "%";
    return plain ? Color{44, 48, 58} : Color{78, 88, 106};
  }
  constexpr Color kPlain{243, 243, 238};
  const double doublings = IsValidCost(terrain.cost) ? std::log2(terrain.cost) : 0;
  if (doublings < 0) return Blend(kPlain, {226, 190, 112}, 1 - std::exp2(2 * doublings));
  return Blend(kPlain, {84, 146, 204}, 1 - std::exp2(-0.6 * doublings));
}

}  // namespace wayline::maps
