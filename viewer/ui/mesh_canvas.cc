#include "viewer/ui/mesh_canvas.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void MeshCanvas::Begin(MapCopy& map, Camera& camera, MeshView& view) {
  constexpr double kRadiansAPixel = 0.008;
  const ImGuiIO& io = ImGui::GetIO();
  const auto project = [&] {
    return Projection(map.scene()->bounds(),
                      view.orbiting ? std::optional(view.orbit) : std::nullopt);
  };
  camera.floor = 0;
  Open(map, camera, project().size(), /*right_drag_pans=*/!view.orbiting || io.KeyShift);
  if (!right_drag_pans() && ImGui::IsItemActive() && io.MouseDown[ImGuiMouseButton_Right]) {
    view.orbit.Turn(-kRadiansAPixel * io.MouseDelta.x, kRadiansAPixel * io.MouseDelta.y);
  }
  if (view.storey) view.storey = std::clamp(*view.storey, 0, map.scene()->storeys() - 1);
  wanted_ = {.scene = map.scene(),
             .colors = ColorsOf(map.info().layout()),
             .projection = project(),
             .storey = view.storey,
             .corner = camera.ToCells({0, 0}),
             .scale = camera.pixels_per_cell(),
             .width = std::max(static_cast<int>(size_.x), 1),
             .height = std::max(static_cast<int>(size_.y), 1)};

  const MeshPicture* picture = painter_.picture();
  projection_ = picture != nullptr ? picture->shot().projection : wanted_.projection;
  if (picture == nullptr) return;
  DrawPicture(*picture);
  if (const auto ground = mouse_inside_ ? picture->Pick(MouseOnPlane()) : std::nullopt) {
    ground_ = ground->point;
    // The picture may still be of the map before.
    hovered_terrain_ = std::min<int>(ground->terrain, map.info().layout().legend_size() - 1);
  }
}

void MeshCanvas::End() {
  painter_.Update(wanted_);
  fresh_ = painter_.picture() != nullptr && painter_.picture()->revision() != texture_revision_;
}

void MeshCanvas::DrawPicture(const MeshPicture& picture) {
  const MeshShot& shot = picture.shot();
  if (!texture_ || texture_->width() != shot.width || texture_->height() != shot.height) {
    texture_.emplace(shot.width, shot.height);
  }
  if (std::exchange(texture_revision_, picture.revision()) != picture.revision()) {
    texture_->Upload({0, 0, shot.width, shot.height}, picture.pixels());
  }
  ImGui::GetWindowDrawList()->AddImage(texture_->id(), PlaneToScreen(shot.corner),
                                       PlaneToScreen({shot.corner.x + shot.width / shot.scale,
                                                      shot.corner.y + shot.height / shot.scale}));
}

bool MeshCanvas::Shows(Point point) const {
  return painter_.picture() == nullptr || painter_.picture()->Shows(point);
}

std::string MeshCanvas::DescribeMouse() const {
  if (!ground_) return fmt::format("{:.3g} px a unit", pixels_per_cell());
  const v1::Terrain& terrain = mesh().info.layout().legend(hovered_terrain_);
  return FormatPoint(*ground_) + " · " + TerrainName(terrain) + ": " + TerrainCost(terrain);
}

Point MeshCanvas::MouseAt(double height) const {
  Point place = MouseOnPlane();
  place.height = height;
  return projection_.FromPlane(place);
}

// A leg may pass under a storey between its ends, so it is looked at every few pixels.
void MeshCanvas::Line(std::span<const Point> points, Rgba color, float thickness) {
  constexpr double kMaxPieces = 256;
  if (points.empty()) return;
  std::vector<Point> run = {points.front()};
  bool shown = Shows(points.front());
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double wanted = Distance(points[i - 1], points[i]) * pixels_per_cell() / Scaled(4);
    const int pieces = 1 + static_cast<int>(wanted < kMaxPieces ? wanted : kMaxPieces);
    for (int piece = 1; piece <= pieces; ++piece) {
      const Point point = Between(points[i - 1], points[i], static_cast<double>(piece) / pieces);
      const bool changes = Shows(point) != shown;
      if (changes || piece == pieces) run.push_back(point);
      if (!changes) continue;
      Polyline(run, shown ? color : Faded(color), thickness);
      run = {point};
      shown = !shown;
    }
  }
  Polyline(run, shown ? color : Faded(color), thickness);
}

void MeshCanvas::Ring(Point center, double radius, Rgba color) {
  constexpr int kSides = 48;
  std::array<Point, kSides + 1> points;
  for (int i = 0; i <= kSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kSides;
    points[i] = {center.x + radius * std::cos(angle), center.y + radius * std::sin(angle), 0,
                 center.height};
  }
  Line(points, color, 1.6F);
}

bool MeshCanvas::IsOnStorey(const Prism& prism) const {
  // By its middle, as it may reach a little under its ground.
  const double middle = (prism.foot.front().height + prism.top) / 2;
  const MeshScene& scene = *copy().scene();
  return !wanted_.storey || (scene.StoreyAt(prism.foot.front().height) <= *wanted_.storey &&
                             *wanted_.storey <= scene.StoreyAt(middle));
}

void MeshCanvas::Solid(const Prism& prism, Rgba fill, Rgba edges) {
  std::vector<Point> lid = prism.foot;
  for (Point& corner : lid) corner.height = prism.top;
  const Point center = Between(lid.front(), lid[lid.size() / 2], 0.5);
  const MeshPicture* picture = painter_.picture();
  if (!IsOnStorey(prism) || (picture != nullptr && picture->Hides(center))) {
    fill = Faded(fill);
    edges = Faded(edges);
  }
  for (std::size_t i = 0; i < lid.size(); ++i) {
    const std::size_t next = (i + 1) % lid.size();
    // The foot runs clockwise on the screen, so the sides that face the eye run leftward.
    if (ToScreen(lid[next]).x >= ToScreen(lid[i]).x) continue;
    Patch(std::array{prism.foot[i], prism.foot[next], lid[next], lid[i]}, fill);
    Polyline(std::array{prism.foot[i], prism.foot[next]}, edges, 1);
    if (lid.size() > 4) continue;
    for (const std::size_t end : {i, next})
      Polyline(std::array{prism.foot[end], lid[end]}, edges, 1);
  }
  Patch(lid, fill);
  lid.push_back(lid.front());
  Polyline(lid, edges, 1.5F);
}

void MeshCanvas::DrawAxes() {
  constexpr Rgba kAxisColor = WithAlpha(kGrey, 0.6);
  const auto& [least, most] = copy().scene()->bounds();
  const double extent = std::max({most.x - least.x, most.y - least.y, 1e-3});
  const double step = std::pow(10, std::ceil(std::log10(extent / 25)));
  const auto draw = [&](Point from, Point to, char axis, double value) {
    Polyline(std::array{from, to}, kAxisColor, 1);
    ImGui::GetWindowDrawList()->AddText(ToScreen(to), kMutedColor,
                                        fmt::format("{} {:g}", axis, value).c_str());
  };
  for (auto i = std::llround(std::ceil(least.x / step)); i * step <= most.x; ++i) {
    draw({i * step, least.y, 0, least.height}, {i * step, most.y, 0, least.height}, 'x', i * step);
  }
  for (auto i = std::llround(std::ceil(least.y / step)); i * step <= most.y; ++i) {
    draw({least.x, i * step, 0, least.height}, {most.x, i * step, 0, least.height}, 'z', i * step);
  }
}

}  // namespace wayline::viewer
