#include "maps/render/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

int Clip(double value, int limit) {
  return static_cast<int>(std::clamp<double>(std::round(value), 0, limit));
}

}  // namespace

Canvas::Canvas(int width, int height, Color background)
    : width_(width), height_(height), pixels_(static_cast<size_t>(width) * height, background) {}

void Canvas::Stamp(Point centre, double radius, double (*distance)(double, double), Color color) {
  const int right = Clip(centre.x + radius, width_);
  const int bottom = Clip(centre.y + radius, height_);
  for (int y = Clip(centre.y - radius, height_); y < bottom; ++y) {
    for (int x = Clip(centre.x - radius, width_); x < right; ++x) {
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

void Canvas::FillConvex(const std::vector<Point>& corners, Color color, double opacity) {
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
  for (int y = Clip(top.y, height_); y < Clip(bottom.y, height_); ++y) {
    double left = width_;
    double right = 0;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Point a = corners[i];
      const Point b = corners[(i + 1) % corners.size()];
      if ((a.y <= y + 0.5) == (b.y <= y + 0.5)) continue;
      const double x = std::lerp(a.x, b.x, (y + 0.5 - a.y) / (b.y - a.y));
      left = std::min(left, x);
      right = std::max(right, x);
    }
    for (int x = Clip(left, width_); x < Clip(right, width_); ++x) {
      Set(x, y, Blend(pixels_[static_cast<size_t>(y) * width_ + x], color, opacity));
    }
  }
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

absl::Status WritePng(const std::filesystem::path& path, std::string_view bytes) {
  if (Lowercase(path.extension().string()) != ".png") {
    return absl::InvalidArgumentError(path.string() + ": a picture's name must end in .png");
  }
  return WriteWholeFile(path, bytes);
}

}  // namespace wayline::maps
