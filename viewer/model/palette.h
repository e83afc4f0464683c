// The colours drawn over a map: Okabe and Ito's, which colour-blind people can tell apart.
#pragma once

#include <array>
#include <cstdint>

namespace wayline::viewer {

// Red in the low byte and alpha in the high one, as OpenGL and Dear ImGui take it.
using Rgba = std::uint32_t;

constexpr Rgba MakeColor(Rgba red, Rgba green, Rgba blue, Rgba alpha = 255) {
  return red | green << 8 | blue << 16 | alpha << 24;
}

constexpr Rgba WithAlpha(Rgba color, double alpha) {
  return (color & 0xffffff) | static_cast<Rgba>(alpha * 255) << 24;
}

constexpr double OpacityOf(Rgba color) { return (color >> 24) / 255.0; }

inline constexpr Rgba kVermilion = MakeColor(213, 94, 0);
inline constexpr Rgba kBlue = MakeColor(0, 114, 178);
inline constexpr Rgba kGreen = MakeColor(0, 158, 115);
inline constexpr Rgba kPurple = MakeColor(204, 121, 167);
inline constexpr Rgba kOrange = MakeColor(230, 159, 0);
inline constexpr Rgba kSky = MakeColor(86, 180, 233);
inline constexpr Rgba kYellow = MakeColor(240, 228, 66);
inline constexpr Rgba kGrey = MakeColor(128, 134, 144);
inline constexpr Rgba kInk = MakeColor(16, 18, 22);
inline constexpr Rgba kWhite = MakeColor(255, 255, 255);

// One for each of the algorithms being compared.
inline constexpr std::array kSeriesColors = {kVermilion, kBlue, kPurple, kGreen, kOrange, kSky};

// Open cells are strong and closed ones faint; the hue tells a search's two sides apart.
inline constexpr Rgba kOpenColor = WithAlpha(kGreen, 0.8);
inline constexpr Rgba kClosedColor = WithAlpha(kYellow, 0.55);
inline constexpr Rgba kOpenBackwardColor = MakeColor(120, 40, 120, 215);
inline constexpr Rgba kClosedBackwardColor = WithAlpha(kPurple, 0.45);

// Over all that a unit with no path can reach.
inline constexpr Rgba kRegionColor = WithAlpha(kSky, 0.5);
// Over an obstacle, which a wall of the same terrain lacks.
inline constexpr Rgba kObstacleColor = kYellow;

// From pale yellow at 0 to dark purple at 1, falling steadily in lightness.
Rgba HeatColor(double share);

}  // namespace wayline::viewer
