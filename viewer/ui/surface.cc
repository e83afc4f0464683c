#include "viewer/ui/surface.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void Surface::Open(MapCopy& map, Camera& camera, Point plane, bool right_drag_pans) {
  // A frame after a pause must not skip the animation that it begins.
  constexpr float kLongestStepSeconds = 0.05F;
  copy_ = &map;
  camera_ = &camera;
  grid_ = Grid(map.info().layout());
  origin_ = ImGui::GetWindowPos();
  size_ = ImGui::GetWindowSize();
  ground_.reset();
  keys_.clear();
  readout.clear();
  camera.SetSizes({size_.x, size_.y}, plane);
  right_drag_pans_ = right_drag_pans;
  TakeInput();
  camera.Advance(std::min(ImGui::GetIO().DeltaTime, kLongestStepSeconds));
}

ImVec2 Surface::PlaneToScreen(Point place) const {
  const Point pixel = camera_->ToPixels(place);
  return {static_cast<float>(origin_.x + pixel.x), static_cast<float>(origin_.y + pixel.y)};
}

Point Surface::MouseOnPlane() const {
  return camera_->ToCells({ImGui::GetMousePos().x - origin_.x, ImGui::GetMousePos().y - origin_.y});
}

void Surface::TakeInput() {
  constexpr double kZoomStep = 1.25;
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(origin_);
  ImGui::InvisibleButton("map", {std::max(size_.x, 1.0F), std::max(size_.y, 1.0F)},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  mouse_inside_ = ImGui::IsItemHovered();
  const bool panning = (right_drag_pans_ && io.MouseDown[ImGuiMouseButton_Right]) ||
                       io.MouseDown[ImGuiMouseButton_Middle];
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

Rgba Surface::Faded(Rgba color) {
  constexpr double kFaint = 0.3;
  return WithAlpha(color, kFaint * OpacityOf(color));
}

bool Surface::IsOnScreen(ImVec2 least, ImVec2 most, float margin) const {
  return most.x > origin_.x - margin && least.x < origin_.x + size_.x + margin &&
         most.y > origin_.y - margin && least.y < origin_.y + size_.y + margin;
}

bool Surface::IsMouseNear(Point point, double radius_cells) const {
  const ImVec2 there = ToScreen(point);
  const ImVec2 mouse = ImGui::GetMousePos();
  return mouse_inside_ &&
         std::max(std::abs(mouse.x - there.x), std::abs(mouse.y - there.y)) <=
             std::max<double>(Scaled(9), radius_cells * pixels_per_cell()) &&
         Shows(point);
}

bool Surface::right_clicked() const {
  return mouse_inside_ && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Right] < Scaled(4) * Scaled(4);
}

void Surface::Polyline(std::span<const Point> points, Rgba color, float thickness) {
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

void Surface::Arrow(Point from, Point to, Rgba color, float thickness) {
  const ImVec2 tip = ToScreen(to);
  if (!IsOnScreen(tip, tip, size_.x)) return;
  DrawArrow(*ImGui::GetWindowDrawList(), ToScreen(from), tip,
            Shows(from) || Shows(to) ? color : Faded(color), Scaled(thickness));
}

void Surface::Marker(Glyph glyph, Point center, Rgba color, float least_radius) {
  const double radius =
      std::clamp<double>(0.45 * pixels_per_cell(), Scaled(least_radius), Scaled(2 * least_radius));
  Shape(glyph, center, radius / pixels_per_cell(), color);
}

void Surface::Shape(Glyph glyph, Point center, double radius_cells, Rgba color) {
  constexpr double kMaxRadius = 1e5;
  const ImVec2 there = ToScreen(center);
  const double radius = std::clamp<double>(radius_cells * pixels_per_cell(), Scaled(2), kMaxRadius);
  if (!IsOnScreen(there, there, radius)) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const int first = draw.VtxBuffer.size();
  DrawGlyph(draw, glyph, there, radius, color);
  if (Shows(center)) return;
  // A glyph has colours of its own for its edges, which must fade too.
  for (int i = first; i < draw.VtxBuffer.size(); ++i) {
    draw.VtxBuffer[i].col = Faded(draw.VtxBuffer[i].col);
  }
}

void Surface::Patch(std::span<const Point> corners, Rgba color) {
  std::vector<ImVec2> places;
  places.reserve(corners.size());
  for (const Point corner : corners) places.push_back(ToScreen(corner));
  // Smooth edges would show as seams between neighbours.
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImDrawListFlags flags =
      std::exchange(draw.Flags, draw.Flags & ~ImDrawListFlags_AntiAliasedFill);
  draw.AddConvexPolyFilled(places.data(), static_cast<int>(places.size()), color);
  draw.Flags = flags;
}

void Surface::Tag(Point point, const std::string& text) {
  const ImVec2 there = ToScreen(point);
  if (!IsOnScreen(there, there, 0) || !Shows(point)) return;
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

void Surface::Key(Glyph glyph, Rgba color, const std::string& label) {
  const auto same = [&](const LegendKey& key) { return key.label == label; };
  if (std::none_of(keys_.begin(), keys_.end(), same)) keys_.push_back({glyph, color, label});
}

}  // namespace wayline::viewer
