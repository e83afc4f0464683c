#include "maps/render/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

#include "maps/formats/image/image.h"

namespace wayline::maps {

Canvas::Canvas(int width, int height, Color background)
    : width_(width), height_(height), pixels_(static_cast<size_t>(width) * height, background) {}

void Canvas::Stamp(Point centre, double radius, double (*distance)(double, double), Color color) {
  const auto clip = [](double value, int limit) {
    return static_cast<int>(std::clamp<double>(std::round(value), 0, limit));
  };
  const int right = clip(centre.x + radius, width_);
  const int bottom = clip(centre.y + radius, height_);
  for (int y = clip(centre.y - radius, height_); y < bottom; ++y) {
    for (int x = clip(centre.x - radius, width_); x < right; ++x) {
      if (distance(x + 0.5 - centre.x, y + 0.5 - centre.y) <= radius) Set(x, y, color);
    }
  }
}

void Canvas::Disc(Point centre, double radius, Color color) {
  const auto distance = [](double x, double y) { return std::hypot(x, y); };
  Stamp(centre, radius, distance, color);
}

void Canvas::Square(Point centre, double radius, Color color) {
  const auto distance = [](double x, double y) { return std::max(std::abs(x), std::abs(y)); };
  Stamp(centre, radius, distance, color);
}

void Canvas::Diamond(Point centre, double radius, Color color) {
  const auto distance = [](double x, double y) { return std::abs(x) + std::abs(y); };
  Stamp(centre, radius, distance, color);
}

void Canvas::Line(Point from, Point to, double radius, Color color, double dash) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  // Bounded, so that a point far off the canvas costs no more than one on it.
  const int steps = static_cast<int>(std::clamp(length, 1.0, 4.0 * (width_ + height_)));
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    if (dash > 0 && std::fmod(share * length, 2 * dash) > dash - 2 * radius) continue;
    Disc({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, radius, color);
  }
}

void Canvas::ArrowHead(Point from, Point to, double length, double radius, Color color) {
  const double back = std::atan2(from.y - to.y, from.x - to.x);
  for (const double angle : {back - std::numbers::pi / 7, back + std::numbers::pi / 7}) {
    Line(to, {to.x + length * std::cos(angle), to.y + length * std::sin(angle)}, radius, color);
  }
}

void Canvas::Number(Point top_left, int number, double dot, Color color) {
  constexpr std::array<std::string_view, 5> kDigits = {
      "###  #  ### ### # # ### ### ### ### ### ",  //
      "# # ##    #   # # # #   #     # # # # # ",  //
      "# #  #  ### ### ### ### ###   # ### ### ",  //
      "# #  #  #     #   #   # # #   # # #   # ",  //
      "### ### ### ###   # ### ###   # ### ### "};
  for (const char digit : std::to_string(number)) {
    for (int y = 0; y < 5; ++y) {
      for (int x = 0; x < 3; ++x) {
        if (kDigits[y][(digit - '0') * 4 + x] == ' ') continue;
        Square({top_left.x + (x + 0.5) * dot, top_left.y + (y + 0.5) * dot}, dot / 2, color);
      }
    }
    top_left.x += 4 * dot;
  }
}

absl::StatusOr<std::string> Canvas::EncodeAsPng() const {
  return EncodePng(width_, height_, pixels_);
}

}  // namespace wayline::maps
