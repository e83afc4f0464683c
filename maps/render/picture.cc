#include "maps/render/picture.h"

#include <algorithm>
#include <cmath>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

// The map's cells, enlarged, to draw on.
class Canvas {
 public:
  explicit Canvas(const GridMap& map)
      : scale_(std::clamp(1024 / std::max(map.width, map.height), 1, 48)),
        width_(map.width * scale_),
        height_(map.height * scale_) {
    std::vector<Color> colors(map.legend.size());
    std::ranges::transform(map.legend, colors.begin(), TerrainColor);
    pixels_.reserve(static_cast<size_t>(width_) * height_);
    for (int y = 0; y < height_; ++y) {
      const std::uint8_t* row = &map.cells[static_cast<size_t>(y / scale_) * map.width];
      for (int x = 0; x < width_; ++x) pixels_.push_back(colors[row[x / scale_]]);
    }
  }

  void DrawLeg(Cell from, Cell to) {
    const double radius = std::max(scale_ * 0.16, 1.2 * Hairline());
    const double x = Centre(from.x);
    const double y = Centre(from.y);
    const double dx = Centre(to.x) - x;
    const double dy = Centre(to.y) - y;
    // Bounded, so that a point far off the map costs no more than one on it.
    const int steps = std::clamp(std::hypot(dx, dy), 1.0, 4.0 * (width_ + height_));
    for (int step = 0; step <= steps; ++step) {
      Stamp(x + dx * step / steps, y + dy * step / steps, radius, Marker::Shape::kDisc, kPathColor);
    }
  }

  void DrawMarker(const Marker& marker) {
    const double radius = std::max(scale_ * 0.36, 6 * Hairline());
    const double x = Centre(marker.cell.x);
    const double y = Centre(marker.cell.y);
    Stamp(x, y, radius + 1.5 * Hairline(), marker.shape, Color{});
    Stamp(x, y, radius, marker.shape, marker.color);
  }

  absl::StatusOr<std::string> Encode() const { return EncodePng(width_, height_, pixels_); }

 private:
  double Centre(int coordinate) const { return (coordinate + 0.5) * scale_; }

  // The thinnest line that still shows when the picture is fitted to a screen.
  double Hairline() const { return std::max(std::max(width_, height_) / 1024.0, 1.0); }

  void Stamp(double x, double y, double radius, Marker::Shape shape, Color color) {
    const auto clip = [](double value, int limit) {
      return static_cast<int>(std::clamp<double>(std::round(value), 0, limit));
    };
    for (int row = clip(y - radius, height_); row < clip(y + radius, height_); ++row) {
      for (int column = clip(x - radius, width_); column < clip(x + radius, width_); ++column) {
        if (shape == Marker::Shape::kSquare ||
            std::hypot(column + 0.5 - x, row + 0.5 - y) <= radius) {
          pixels_[static_cast<size_t>(row) * width_ + column] = color;
        }
      }
    }
  }

  int scale_;
  int width_;
  int height_;
  std::vector<Color> pixels_;
};

}  // namespace

absl::StatusOr<std::string> EncodePicture(const GridMap& map, const Overlay& overlay) {
  MAPS_RETURN_IF_ERROR(Validate(map));
  Canvas canvas(map);
  for (const std::vector<Cell>& path : overlay.paths) {
    for (size_t i = 0; i < path.size(); ++i) canvas.DrawLeg(path[i == 0 ? 0 : i - 1], path[i]);
  }
  for (const Marker& marker : overlay.markers) canvas.DrawMarker(marker);
  return canvas.Encode();
}

absl::Status WritePicture(const GridMap& map, const Overlay& overlay,
                          const std::filesystem::path& path) {
  if (Lowercase(path.extension().string()) != ".png") {
    return absl::InvalidArgumentError(path.string() + ": a picture's name must end in .png");
  }
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodePicture(map, overlay));
  return WriteWholeFile(path, bytes);
}

}  // namespace wayline::maps
