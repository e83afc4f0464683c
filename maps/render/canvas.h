#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/geometry.h"
#include "maps/formats/image/palette.h"

namespace wayline::maps {

// Pixels to draw on. Whatever lies off them is clipped.
class Canvas {
 public:
  Canvas(int width, int height, Color background);

  void Set(int x, int y, Color color) { pixels_[static_cast<size_t>(y) * width_ + x] = color; }

  void Disc(Point centre, double radius, Color color);
  void Square(Point centre, double radius, Color color);
  void Diamond(Point centre, double radius, Color color);
  // Either winding. What was there shows through unless `opacity` is 1.
  void FillConvex(const std::vector<Point>& corners, Color color, double opacity);
  // `dash` is the length of a dash and of a gap; 0 is a solid line.
  void Line(Point from, Point to, double radius, Color color, double dash = 0);
  // The two strokes of an arrow's head at `to`.
  void ArrowHead(Point from, Point to, double length, double radius, Color color);
  // In digits of 3 x 5 dots.
  void Number(Point top_left, int number, double dot, Color color);

  absl::StatusOr<std::string> EncodeAsPng() const;

 private:
  // Fills the pixels within `radius` of `centre`, as `distance(dx, dy)` measures it.
  void Stamp(Point centre, double radius, double (*distance)(double, double), Color color);

  int width_;
  int height_;
  std::vector<Color> pixels_;
};

// Refuses a name that does not end in .png.
absl::Status WritePng(const std::filesystem::path& path, std::string_view bytes);

}  // namespace wayline::maps
