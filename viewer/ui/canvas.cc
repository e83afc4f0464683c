#include "viewer/ui/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void Canvas::Begin(MapCopy& map, Camera& camera) {
  // A frame after a pause must not skip the animation that it begins.
  constexpr float kLongestStepSeconds = 0.05F;
  map_ = &map;
  camera_ = &camera;
  origin_ = ImGui::GetWindowPos();
  size_ = ImGui::GetWindowSize();
  images_drawn_ = 0;
  keys_.clear();
  readout.clear();

  grid_ = Grid(map.info().layout());
  camera.floor = std::clamp(camera.floor, 0, map.data().floors() - 1);
  camera.SetSizes({size_.x, size_.y}, grid_.size());
  TakeInput();
  camera.Advance(std::min(ImGui::GetIO().DeltaTime, kLongestStepSeconds));

  visible_ = grid_.CellsIn(camera.ToCells({0, 0}), camera.ToCells({size_.x, size_.y}));
  hovered_.reset();
  if (ImGui::IsMousePosValid()) {
    const Cell cell = grid_.CellAt(
        camera.ToCells({ImGui::GetMousePos().x - origin_.x, ImGui::GetMousePos().y - origin_.y}));
    if (mouse_inside_ && map.data().Contains(cell)) hovered_ = cell;
    nearest_ = {std::clamp(cell.x, 0, map.data().width() - 1),
                std::clamp(cell.y, 0, map.data().height() - 1), floor()};
  }
  terrain_.Draw(map, painter(), visible_);
}

void Canvas::TakeInput() {
  constexpr double kZoomStep = 1.25;
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(origin_);
  ImGui::InvisibleButton("map", {std::max(size_.x, 1.0F), std::max(size_.y, 1.0F)},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  mouse_inside_ = ImGui::IsItemHovered();
  const bool panning =
      io.MouseDown[ImGuiMouseButton_Right] || io.MouseDown[ImGuiMouseButton_Middle];
  if (ImGui::IsItemActive() && panning && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
    camera_->Pan({io.MouseDelta.x, io.MouseDelta.y});
  }
  if (mouse_inside_ && io.MouseWheel != 0) {
    camera_->Zoom(std::pow(kZoomStep, io.MouseWheel),
                  {io.MousePos.x - origin_.x, io.MousePos.y - origin_.y});
  }
  const Point middle{size_.x / 2, size_.y / 2};
  if (Shortcut('=', /*repeat=*/true)) camera_->Zoom(kZoomStep, middle);
  if (Shortcut('-', /*repeat=*/true)) camera_->Zoom(1 / kZoomStep, middle);
}

ImVec2 Canvas::ToScreen(Point point) const { return painter().ToScreen(point); }

void Canvas::Frame(Rect cells) {
  if (IsEmpty(cells)) return;
  camera_->floor = std::clamp(cells.floor, 0, map().floors() - 1);
  camera_->Frame(grid_.CornerOf(cells.x, cells.y),
                 grid_.CornerOf(cells.x + cells.width, cells.y + cells.height));
}

Rgba Canvas::OnFloor(int floor, Rgba color) const {
  constexpr double kFaint = 0.3;
  return floor == camera_->floor ? color : WithAlpha(color, kFaint * OpacityOf(color));
}

bool Canvas::IsOnScreen(ImVec2 least, ImVec2 most, float margin) const {
  return most.x > origin_.x - margin && least.x < origin_.x + size_.x + margin &&
         most.y > origin_.y - margin && least.y < origin_.y + size_.y + margin;
}

bool Canvas::IsMouseNear(Point point) const {
  const ImVec2 there = ToScreen(point);
  const ImVec2 mouse = ImGui::GetMousePos();
  return mouse_inside_ && point.floor == floor() &&
         std::max(std::abs(mouse.x - there.x), std::abs(mouse.y - there.y)) <=
             std::max<double>(Scaled(9), pixels_per_cell() / 2);
}

bool Canvas::right_clicked() const {
  return mouse_inside_ && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Right] < Scaled(4) * Scaled(4);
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
    Polyline(points.first(count), OnFloor(points.front().floor, color), thickness);
    points = points.subspan(count);
  }
}

void Canvas::Polyline(std::span<const Point> points, Rgba color, float thickness) {
  constexpr std::size_t kMaxRun = 4096;  // One polyline's vertices need 16-bit indices.
  thickness = Scaled(thickness);
  std::vector<ImVec2> run = {ToScreen(points.front())};
  const auto end_run = [&](ImVec2 next_start) {
    ImGui::GetWindowDrawList()->AddPolyline(run.data(), run.size(), color, 0, thickness);
    run = {next_start};
  };
  for (const Point& point : points.subspan(1)) {
    const ImVec2 from = run.back();
    const ImVec2 to = ToScreen(point);
    // Detail finer than the line only roughens it.
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    if (length < (&point == &points.back() ? 0.1F : Scaled(2.5F))) continue;
    if (!IsOnScreen({std::min(from.x, to.x), std::min(from.y, to.y)},
                    {std::max(from.x, to.x), std::max(from.y, to.y)}, thickness)) {
      end_run(to);
      continue;
    }
    // The mitre of a sharp turn would be a long spike.
    const ImVec2 before = run[run.size() < 2 ? 0 : run.size() - 2];
    const float onward =
        (from.x - before.x) * (to.x - from.x) + (from.y - before.y) * (to.y - from.y);
    if (onward < -1 || run.size() == kMaxRun) end_run(from);
    run.push_back(to);
  }
  end_run({});
}

void Canvas::Arrow(Point from, Point to, Rgba color, float thickness) {
  const ImVec2 tip = ToScreen(to);
  if (!IsOnScreen(tip, tip, size_.x)) return;
  DrawArrow(*ImGui::GetWindowDrawList(), ToScreen(from), tip, OnFloor(from.floor, color),
            Scaled(thickness));
}

void Canvas::Marker(Glyph glyph, Point center, Rgba color, float least_radius) {
  const double radius =
      std::clamp<double>(0.45 * pixels_per_cell(), Scaled(least_radius), Scaled(2 * least_radius));
  Shape(glyph, center, radius / pixels_per_cell(), color);
}

void Canvas::Shape(Glyph glyph, Point center, double radius_cells, Rgba color) {
  constexpr double kMaxRadius = 1e5;
  const ImVec2 there = ToScreen(center);
  const double radius = std::clamp<double>(radius_cells * pixels_per_cell(), Scaled(2), kMaxRadius);
  if (!IsOnScreen(there, there, radius)) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const int first = draw.VtxBuffer.size();
  DrawGlyph(draw, glyph, there, radius, color);
  // A glyph has colours of its own for its edges, which must fade too.
  for (int i = first; i < draw.VtxBuffer.size(); ++i) {
    draw.VtxBuffer[i].col = OnFloor(center.floor, draw.VtxBuffer[i].col);
  }
}

void Canvas::Fill(Rect cells, Rgba color) {
  if (cells.floor == floor()) painter().Fill(Intersection(cells, visible_), color);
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

void Canvas::Tag(Point point, const std::string& text) {
  const ImVec2 there = ToScreen(point);
  if (point.floor != floor() || !IsOnScreen(there, there, 0)) return;
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const float pad = Scaled(4);
  const float lift = std::clamp<float>(pixels_per_cell() / 2, Scaled(8), Scaled(32)) + pad;
  const float left = std::min(there.x - size.x / 2, origin_.x + size_.x - size.x - pad);
  const ImVec2 corner{std::round(std::max(left, origin_.x + pad)),
                      std::round(std::max(there.y - lift - size.y, origin_.y + pad))};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({corner.x - pad, corner.y - pad / 2},
                     {corner.x + size.x + pad, corner.y + size.y + pad / 2}, WithAlpha(kInk, 0.82),
                     pad);
  draw.AddText(corner, kTextColor, text.c_str());
}

void Canvas::Key(Glyph glyph, Rgba color, const std::string& label) {
  const auto same = [&](const LegendKey& key) { return key.label == label; };
  if (std::none_of(keys_.begin(), keys_.end(), same)) keys_.push_back({glyph, color, label});
}

}  // namespace wayline::viewer
