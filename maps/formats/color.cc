#include "maps/formats/color.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace wayline::maps {

std::optional<Color> ParseColor(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t rgb = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 6 || std::from_chars(text.data(), end, rgb, 16).ptr != end) return {};
  return Color::Unpack(rgb);
}

std::string FormatColor(Color color) { return fmt::format("#{:06x}", color.Pack()); }

Color Blend(Color from, Color to, double share) {
  const auto mix = [&](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, std::clamp(share, 0.0, 1.0))));
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

}  // namespace wayline::maps
