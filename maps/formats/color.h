#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wayline::maps {

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  // From and to 0xRRGGBB.
  static constexpr Color Unpack(std::uint32_t rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
            static_cast<std::uint8_t>(rgb)};
  }
  constexpr std::uint32_t Pack() const { return red << 16 | green << 8 | blue; }

  bool operator==(const Color&) const = default;
};

// Six hexadecimal digits, with or without "#" before them.
std::optional<Color> ParseColor(std::string_view text);
std::string FormatColor(Color color);  // As "#rrggbb".

// `share` of the way from one colour to the other.
Color Blend(Color from, Color to, double share);

}  // namespace wayline::maps
