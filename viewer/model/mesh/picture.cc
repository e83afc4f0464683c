#include "viewer/model/mesh/picture.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "viewer/model/mesh/scan.h"

namespace wayline::viewer {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

Rgba Darkened(Rgba color, double brightness) {
  const auto weight = static_cast<Rgba>(256 * brightness);
  return ((color & 0xff00ff) * weight >> 8 & 0xff00ff) | ((color & 0xff00) * weight >> 8 & 0xff00) |
         0xff000000;
}

// 1 for level ground, and less as it slopes, most of all away from a light in the north-west.
double LightOn(const std::array<Point, 3>& corners) {
  const auto& [a, b, c] = corners;
  const double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  if (area == 0) return 1;
  const double rise_x =
      ((b.height - a.height) * (c.y - a.y) - (c.height - a.height) * (b.y - a.y)) / area;
  const double rise_y =
      ((c.height - a.height) * (b.x - a.x) - (b.height - a.height) * (c.x - a.x)) / area;
  return std::clamp(1 - 0.3 * std::hypot(rise_x, rise_y) + 0.12 * (rise_x + rise_y), 0.6, 1.0);
}

}  // namespace

MeshPicture::MeshPicture(MeshShot shot)
    : shot_(std::move(shot)),
      pixels_(static_cast<std::size_t>(shot_.width) * shot_.height),
      polygons_(pixels_.size(), kNoPolygon),
      heights_(pixels_.size(), -kEndless) {
  const MeshScene& scene = *shot_.scene;
  const int top = shot_.storey.value_or(scene.storeys() - 1);
  const double ceiling = top + 1 < scene.storeys() ? scene.cuts()[top] : kEndless;
  for (const MeshScene::Patch& patch : scene.patches()) {
    if (patch.bounds.least.height >= ceiling || !IsInView(patch.bounds)) continue;
    for (const MeshScene::Triangle& triangle : patch.triangles) Draw(triangle, ceiling);
  }
  if (shot_.region) Tint(*shot_.region);
  Shade();
}

Point MeshPicture::ToPixels(Point point) const {
  const Point place = shot_.projection.ToPlane(point);
  return {(place.x - shot_.corner.x) * shot_.scale, (place.y - shot_.corner.y) * shot_.scale, 0,
          place.height};
}

std::array<Point, 3> MeshPicture::ToPixels(const std::array<Point, 3>& corners) const {
  return {ToPixels(corners[0]), ToPixels(corners[1]), ToPixels(corners[2])};
}

bool MeshPicture::IsInView(const Bounds& bounds) const {
  Bounds box = Bounds::Of(ToPixels(bounds.least));
  for (const Point corner : bounds.Corners()) box.Add(ToPixels(corner));
  return box.most.x >= 0 && box.most.y >= 0 && box.least.x <= shot_.width &&
         box.least.y <= shot_.height;
}

void MeshPicture::Draw(const MeshScene::Triangle& triangle, double ceiling) {
  const std::array<Point, 3> corners = shot_.scene->CornersOf(triangle);
  Rgba color = 0;  // Most triangles of a large mesh cover no pixel, and need none.
  ScanTriangle(ToPixels(corners), shot_.width, shot_.height, [&](int index, double height) {
    if (height >= ceiling || height <= heights_[index]) return;
    if (color == 0) {
      color = Darkened(shot_.colors[shot_.scene->TerrainOf(triangle.polygon)], LightOn(corners));
    }
    pixels_[index] = color;
    polygons_[index] = triangle.polygon;
    heights_[index] = height;
  });
}

void MeshPicture::Tint(const MeshScene& region) {
  constexpr double kSlack = 1.5;  // The region's polygons lack the detail of the ground's heights.
  const double share = OpacityOf(kRegionColor);
  const Rgba tint = Darkened(kRegionColor, share) & 0xffffff;
  for (const MeshScene::Patch& patch : region.patches()) {
    if (!IsInView(patch.bounds)) continue;
    for (const MeshScene::Triangle& triangle : patch.triangles) {
      ScanTriangle(ToPixels(region.CornersOf(triangle)), shot_.width, shot_.height,
                   [&](int index, double height) {
                     if (std::abs(height - heights_[index]) > kSlack) return;
                     pixels_[index] = Darkened(pixels_[index], 1 - share) + tint;
                   });
    }
  }
}

// Lower ground is darker, a drop has a dark edge, and polygons that are large enough a faint one.
void MeshPicture::Shade() {
  constexpr double kDropPixels = 6;
  constexpr double kLeastOutlinedArea = 150;  // In pixels, of the mean polygon.
  const MeshScene& scene = *shot_.scene;
  const auto& [least, most] = scene.bounds();
  const int storey = shot_.storey.value_or(0);
  const double floor = storey > 0 ? scene.cuts()[storey - 1] : -kEndless;
  const double top =
      shot_.storey && storey + 1 < scene.storeys() ? scene.cuts()[storey] : most.height;
  const double dimming = 0.16 / std::max(most.height - least.height, 4.0);
  const bool outlined = (most.x - least.x) * (most.y - least.y) * shot_.scale * shot_.scale >
                        kLeastOutlinedArea * scene.polygons();
  const int count = static_cast<int>(pixels_.size());
  for (int index = 0; index < count; ++index) {
    if (polygons_[index] == kNoPolygon) continue;
    const double height = heights_[index];
    const double brightness = height < floor ? 0.4 : std::min(1.0, 1 - dimming * (top - height));
    double edge = 1;
    const int right = (index + 1) % shot_.width == 0 ? index : index + 1;
    const int below = index + shot_.width < count ? index + shot_.width : index;
    for (const int other : {right, below}) {
      if (polygons_[other] == polygons_[index] || polygons_[other] == kNoPolygon) continue;
      const bool drop = std::abs(heights_[other] - height) * shot_.scale > kDropPixels;
      edge = std::min(edge, drop ? 0.35 : outlined ? 0.86 : 1);
    }
    pixels_[index] = Darkened(pixels_[index], brightness * edge);
  }
}

std::optional<int> MeshPicture::IndexAt(Point place) const {
  const double column = (place.x - shot_.corner.x) * shot_.scale;
  const double row = (place.y - shot_.corner.y) * shot_.scale;
  const bool inside = column >= 0 && row >= 0 && column < shot_.width && row < shot_.height;
  if (!inside) return std::nullopt;
  const int index = static_cast<int>(row) * shot_.width + static_cast<int>(column);
  return polygons_[index] == kNoPolygon ? std::nullopt : std::optional(index);
}

std::optional<MeshScene::Ground> MeshPicture::Pick(Point place) const {
  const std::optional<int> index = IndexAt(place);
  if (!index) return std::nullopt;
  // The pixel's centre is what is known to lie on the ground.
  const int row = *index / shot_.width;
  const Point center{shot_.corner.x + (*index % shot_.width + 0.5) / shot_.scale,
                     shot_.corner.y + (row + 0.5) / shot_.scale, 0, heights_[*index]};
  return MeshScene::Ground{shot_.projection.FromPlane(center),
                           shot_.scene->TerrainOf(polygons_[*index])};
}

bool MeshPicture::Hides(Point point) const {
  constexpr double kLeastCover = 1;
  const std::optional<int> index = IndexAt(shot_.projection.ToPlane(point));
  return index && heights_[*index] - point.height > kLeastCover + 2 / shot_.scale;
}

bool MeshPicture::Shows(Point point) const {
  return (!shot_.storey || shot_.scene->StoreyAt(point.height) == *shot_.storey) && !Hides(point);
}

void MeshPainter::Update(const MeshShot& wanted) {
  if (auto picture = job_.Take()) picture_ = *std::move(picture);
  if (job_.running() || (picture_ && picture_->shot() == wanted)) return;
  job_.Start(background_, [wanted] { return MeshPicture(wanted); });
}

}  // namespace wayline::viewer
