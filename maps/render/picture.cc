#include "maps/render/picture.h"

#include <algorithm>

#include "maps/formats/status_macros.h"
#include "maps/render/canvas.h"
#include "maps/render/panels.h"

namespace wayline::maps {
namespace {

constexpr Color kPaper{255, 255, 255};
constexpr Color kInk{0, 0, 0};
constexpr size_t kMostLinkLines = 64;  // More would hide the map, so only their ends are drawn.

class Picture {
 public:
  explicit Picture(const GridMap& map)
      : map_(map),
        panels_(map),
        canvas_(panels_.width(), panels_.height(), kPaper),
        cell_(panels_.cell_pixels()),
        hairline_(std::max(std::max(panels_.width(), panels_.height()) / 1024.0, 1.0)) {}

  void DrawFloors() {
    std::vector<Color> colors(map_.legend.size());
    std::ranges::transform(map_.legend, colors.begin(), TerrainColor);
    const std::vector<std::uint8_t> cells = VisibleCells(map_);
    const bool outlined = map_.topology != Topology::kSquare && cell_ >= 8;
    for (int floor = 0; floor < map_.floors; ++floor) {
      const Rect panel = panels_.PanelOf(floor);
      for (int y = 0; y < panel.height; ++y) {
        for (int x = 0; x < panel.width; ++x) {
          const Cell cell = panels_.CellAt(x, y);
          if (!map_.Contains(cell)) continue;
          const Color color = colors[cells[map_.IndexOf({cell.x, cell.y, floor})]];
          const bool edge =
              outlined && (panels_.CellAt(x + 1, y) != cell || panels_.CellAt(x, y + 1) != cell);
          canvas_.Set(panel.x + x, panel.y + y, edge ? Blend(color, {128, 128, 128}, 0.4) : color);
        }
      }
      if (map_.floors == 1) continue;
      const double dot = panels_.margin() / 7.0;
      canvas_.Number({panel.x + 0.0, panel.y - 6 * dot}, floor, dot, kInk);
    }
  }

  void DrawLinks() {
    for (const Link& link : map_.links) {
      if (map_.links.size() <= kMostLinkLines) {
        DrawArrow(link.from, link.to, hairline_, kLinkColor, link.two_way);
      }
      for (const Cell end : {link.from, link.to}) {
        canvas_.Diamond(panels_.CentreOf(end), std::max(cell_ * 0.4, 4 * hairline_), kLinkColor);
      }
    }
  }

  void DrawOverlay(const Overlay& overlay) {
    const double radius = std::max(cell_ * 0.16, 1.2 * hairline_);
    for (const std::vector<Cell>& path : overlay.paths) {
      for (size_t i = 0; i < path.size(); ++i) {
        canvas_.Line(panels_.CentreOf(path[i == 0 ? 0 : i - 1]), panels_.CentreOf(path[i]), radius,
                     kPathColor);
      }
    }
    for (const auto& [from, to] : overlay.jumps) {
      DrawArrow(from, to, std::max(radius / 2, 1.2 * hairline_), kPathColor, /*both_ways=*/false);
    }
    for (const Marker& marker : overlay.markers) DrawMarker(marker);
  }

  absl::StatusOr<std::string> Encode() const { return canvas_.EncodeAsPng(); }

 private:
  void DrawArrow(Cell from, Cell to, double radius, Color color, bool both_ways) {
    const Point tail = panels_.CentreOf(from);
    const Point head = panels_.CentreOf(to);
    const double barb = std::max(cell_ * 0.8, 10 * hairline_);
    canvas_.Line(tail, head, radius, color, /*dash=*/6 * radius);
    canvas_.ArrowHead(tail, head, barb, radius, color);
    if (both_ways) canvas_.ArrowHead(head, tail, barb, radius, color);
  }

  void DrawMarker(const Marker& marker) {
    const double radius = std::max(cell_ * 0.36, 6 * hairline_);
    const auto draw = marker.shape == Marker::Shape::kDisc ? &Canvas::Disc : &Canvas::Square;
    (canvas_.*draw)(panels_.CentreOf(marker.cell), radius + 1.5 * hairline_, kInk);
    (canvas_.*draw)(panels_.CentreOf(marker.cell), radius, marker.color);
  }

  const GridMap& map_;
  Panels panels_;
  Canvas canvas_;
  double cell_;      // In pixels.
  double hairline_;  // The thinnest line that still shows when the picture is fitted to a screen.
};

}  // namespace

absl::StatusOr<std::string> EncodePicture(const GridMap& map, const Overlay& overlay) {
  MAPS_RETURN_IF_ERROR(Validate(map));
  Picture picture(map);
  picture.DrawFloors();
  picture.DrawLinks();
  picture.DrawOverlay(overlay);
  return picture.Encode();
}

absl::Status WritePicture(const GridMap& map, const Overlay& overlay,
                          const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodePicture(map, overlay));
  return WritePng(path, bytes);
}

}  // namespace wayline::maps
