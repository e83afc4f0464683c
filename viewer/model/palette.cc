#include "viewer/model/palette.h"

#include <algorithm>
#include <cmath>

namespace wayline::viewer {

Rgba HeatColor(double share) {
  constexpr std::array kStops = {MakeColor(252, 236, 150, 170), MakeColor(250, 170, 70, 200),
                                 MakeColor(222, 80, 90, 215), MakeColor(140, 40, 128, 225),
                                 MakeColor(60, 16, 110, 235)};
  const double place = (share > 0 ? std::min(share, 1.0) : 0) * (kStops.size() - 1);
  const auto low = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  Rgba color = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const double channel =
        std::lerp(kStops[low] >> shift & 255, kStops[low + 1] >> shift & 255, place - low);
    color |= static_cast<Rgba>(std::lround(channel)) << shift;
  }
  return color;
}

}  // namespace wayline::viewer
