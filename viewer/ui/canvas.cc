#include "viewer/ui/canvas.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void Canvas::Begin(MapCopy& map, Camera& camera) {
  camera.floor = std::clamp(camera.floor, 0, map.data().floors() - 1);
  Open(map, camera, Grid(map.info().layout()).size(), /*right_drag_pans=*/true);
  images_drawn_ = 0;
  visible_ = grid_.CellsIn(camera.ToCells({0, 0}), camera.ToCells({size_.x, size_.y}));
  hovered_.reset();
  if (ImGui::IsMousePosValid()) {
    const Cell cell = grid_.CellAt(MouseOnPlane());
    if (mouse_inside_ && map.data().Contains(cell)) {
      hovered_ = cell;
      ground_ = MouseOnPlane();
    }
    nearest_ = {std::clamp(cell.x, 0, map.data().width() - 1),
                std::clamp(cell.y, 0, map.data().height() - 1), floor()};
  }
  terrain_.Draw(map, painter(), visible_);
}

std::string Canvas::DescribeMouse() const {
  if (!hovered_) return fmt::format("{:.3g} px a cell", pixels_per_cell());
  const v1::Terrain& terrain = map().TerrainAt(*hovered_);
  std::string text =
      FormatCell(*hovered_) + " · " + TerrainName(terrain) + ": " + TerrainCost(terrain);
  const WorldPosition world = CellToWorld(map().info.layout(), *hovered_);
  if (const Point center = grid_.CenterOf(*hovered_); world != WorldPosition{center.x, center.y}) {
    text += fmt::format(" · world {:g}, {:g}", world.x, world.y);
  }
  return text;
}

void Canvas::Frame(Rect cells) {
  if (IsEmpty(cells)) return;
  camera_->floor = std::clamp(cells.floor, 0, map().floors() - 1);
  camera_->Frame(grid_.CornerOf(cells.x, cells.y),
                 grid_.CornerOf(cells.x + cells.width, cells.y + cells.height));
}

void Canvas::Image(const CellImage& image) {
  const Rect bounds = image.bounds();
  const Rect shown = Intersection(bounds, visible_);
  if (IsEmpty(shown) || bounds.floor != floor()) return;
  if (images_drawn_ == images_.size()) images_.emplace_back();
  auto& [revision, texture] = images_[images_drawn_++];
  if (!texture || texture->width() != image.width() || texture->height() != image.height()) {
    texture.emplace(image.width(), image.height());
  }
  if (revision != image.revision()) {
    revision = image.revision();
    texture->Upload({0, 0, image.width(), image.height()}, image.pixels());
  }
  painter().Paint(shown, texture->id(), bounds);
}

void Canvas::Line(std::span<const Point> points, Rgba color, float thickness) {
  while (!points.empty()) {
    std::size_t count = 1;
    while (count < points.size() && points[count].floor == points.front().floor) ++count;
    Polyline(points.first(count), Shows(points.front()) ? color : Faded(color), thickness);
    points = points.subspan(count);
  }
}

void Canvas::Fill(Rect cells, Rgba color) {
  if (cells.floor == floor()) painter().Fill(Intersection(cells, visible_), color);
}

void Canvas::Hatch(Rect cells, Rgba color) {
  cells = Intersection(cells, visible_);
  if (cells.floor != floor() || IsEmpty(cells) || grid_.hex()) return;
  const ImVec2 least = ToScreen(grid_.CornerOf(cells.x, cells.y));
  const ImVec2 most = ToScreen(grid_.CornerOf(cells.x + cells.width, cells.y + cells.height));
  // Along each line x + y is a multiple of the spacing, so neighbours' lines meet.
  const float spacing = Scaled(9);
  for (int line = std::ceil((least.x + least.y) / spacing); line * spacing < most.x + most.y;
       ++line) {
    const float sum = line * spacing;
    const float left = std::max(least.x, sum - most.y);
    const float right = std::min(most.x, sum - least.y);
    ImGui::GetWindowDrawList()->AddLine({left, sum - left}, {right, sum - right}, color,
                                        Scaled(1.5F));
  }
}

void Canvas::Outline(Rect cells, Rgba color) {
  if (cells.floor != floor()) return;
  if (painter().shows_corners()) {
    return HexBorder(
        cells, [&](Cell cell) { return Contains(cells, cell); }, color);
  }
  ImGui::GetWindowDrawList()->AddRect(
      ToScreen(grid_.CornerOf(cells.x, cells.y)),
      ToScreen(grid_.CornerOf(cells.x + cells.width, cells.y + cells.height)), color, 0, 0,
      Scaled(1.5F));
}

void Canvas::OutlineHexes(Cell center, int steps, Rgba color) {
  if (center.floor != floor() || !map().Contains(center)) return;
  if (!painter().shows_corners())
    return Shape(Glyph::kRing, grid_.CenterOf(center), steps + 0.5, color);
  const auto inside = [&](Cell cell) {
    return HexDistance(grid_.topology(), center, cell) <= steps;
  };
  HexBorder(Grown(RectBetween(center, center), steps), inside, color);
}

void Canvas::HexBorder(Rect box, const std::function<bool(Cell)>& inside, Rgba color) {
  box = Intersection(box, visible_);
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) {
      const Cell cell{x, y, floor()};
      if (!inside(cell)) continue;
      const std::array<Cell, 6> neighbours = HexNeighbours(grid_.topology(), cell);
      for (std::size_t side = 0; side < neighbours.size(); ++side) {
        if (inside(neighbours[side])) continue;
        const std::array<Point, 6> corners = grid_.HexCorners(cell);
        ImGui::GetWindowDrawList()->AddLine(ToScreen(corners[side]),
                                            ToScreen(corners[(side + 1) % 6]), color, Scaled(1.5F));
      }
    }
  }
}

}  // namespace wayline::viewer
