#include "viewer/ui/canvas.h"

#include <algorithm>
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

  const Rect whole{0, 0, map.data().width(), map.data().height()};
  camera.SetSizes({size_.x, size_.y}, {1.0 * whole.width, 1.0 * whole.height});
  TakeInput();
  camera.Advance(std::min(ImGui::GetIO().DeltaTime, kLongestStepSeconds));

  const auto cell_at = [&](double x, double y) {
    const Point point = camera.ToCells({x, y});
    return Cell{static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y))};
  };
  const Cell first = cell_at(0, 0);
  const Cell last = cell_at(size_.x, size_.y);
  visible_ = Intersection(BoundingBox({first.x, first.y}, {last.x, last.y}), whole);
  hovered_.reset();
  if (ImGui::IsMousePosValid()) {
    const Cell cell =
        cell_at(ImGui::GetMousePos().x - origin_.x, ImGui::GetMousePos().y - origin_.y);
    if (mouse_inside_ && map.data().Contains(cell)) hovered_ = cell;
    nearest_ = {std::clamp(cell.x, 0, whole.width - 1), std::clamp(cell.y, 0, whole.height - 1)};
  }
  terrain_.Draw(map, camera, origin_, visible_);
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

ImVec2 Canvas::ToScreen(Point point) const {
  const Point pixel = camera_->ToPixels(point);
  return {static_cast<float>(origin_.x + pixel.x), static_cast<float>(origin_.y + pixel.y)};
}

void Canvas::Frame(Rect cells) {
  if (IsEmpty(cells)) return;
  const Point least{1.0 * cells.x, 1.0 * cells.y};
  camera_->Frame(least, {least.x + cells.width, least.y + cells.height});
}

bool Canvas::IsOnScreen(ImVec2 least, ImVec2 most, float margin) const {
  return most.x > origin_.x - margin && least.x < origin_.x + size_.x + margin &&
         most.y > origin_.y - margin && least.y < origin_.y + size_.y + margin;
}

bool Canvas::IsMouseNear(Point point) const {
  const ImVec2 there = ToScreen(point);
  const ImVec2 mouse = ImGui::GetMousePos();
  return mouse_inside_ && std::max(std::abs(mouse.x - there.x), std::abs(mouse.y - there.y)) <=
                              std::max<double>(Scaled(9), pixels_per_cell() / 2);
}

bool Canvas::right_clicked() const {
  return mouse_inside_ && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Right] < Scaled(4) * Scaled(4);
}

void Canvas::Image(const CellImage& image) {
  const Rect bounds = image.bounds();
  const Rect shown = Intersection(bounds, visible_);
  if (IsEmpty(shown)) return;
  if (images_drawn_ == images_.size()) images_.emplace_back();
  auto& [revision, texture] = images_[images_drawn_++];
  if (!texture || texture->width() != image.width() || texture->height() != image.height()) {
    texture.emplace(image.width(), image.height());
  }
  if (revision != image.revision()) {
    revision = image.revision();
    texture->Upload({0, 0, image.width(), image.height()}, image.pixels());
  }
  const Point least{1.0 * shown.x, 1.0 * shown.y};
  const Point most{least.x + shown.width, least.y + shown.height};
  const auto in_image = [&](Point point) {
    return ImVec2((point.x - bounds.x) / bounds.width, (point.y - bounds.y) / bounds.height);
  };
  ImGui::GetWindowDrawList()->AddImage(texture->id(), ToScreen(least), ToScreen(most),
                                       in_image(least), in_image(most));
}

void Canvas::Line(std::span<const Point> points, Rgba color, float thickness) {
  constexpr std::size_t kMaxRun = 4096;  // One polyline's vertices need 16-bit indices.
  if (points.empty()) return;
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
  DrawArrow(*ImGui::GetWindowDrawList(), ToScreen(from), tip, color, Scaled(thickness));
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
  if (IsOnScreen(there, there, radius)) {
    DrawGlyph(*ImGui::GetWindowDrawList(), glyph, there, radius, color);
  }
}

void Canvas::Fill(Rect cells, Rgba color) {
  const Point least{1.0 * cells.x, 1.0 * cells.y};
  ImGui::GetWindowDrawList()->AddRectFilled(
      ToScreen(least), ToScreen({least.x + cells.width, least.y + cells.height}), color);
}

void Canvas::Outline(Rect cells, Rgba color) {
  const Point least{1.0 * cells.x, 1.0 * cells.y};
  ImGui::GetWindowDrawList()->AddRect(ToScreen(least),
                                      ToScreen({least.x + cells.width, least.y + cells.height}),
                                      color, 0, 0, Scaled(1.5F));
}

void Canvas::Tag(Point point, const std::string& text) {
  const ImVec2 there = ToScreen(point);
  if (!IsOnScreen(there, there, 0)) return;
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
