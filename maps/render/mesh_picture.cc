#include "maps/render/mesh_picture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "maps/formats/status_macros.h"
#include "maps/render/canvas.h"

namespace wayline::maps {
namespace {

constexpr Color kVoid{44, 48, 58};
constexpr Color kOutline{0, 0, 0};
constexpr Color kSolid{120, 72, 40};
constexpr double kPictureSide = 1024;
constexpr double kPictureMargin = 16;
constexpr size_t kMostMeshLinkLines = 64;

class MeshPicture {
 public:
  explicit MeshPicture(const NavMesh& mesh)
      : mesh_(mesh),
        min_{Least(&Vec3::x), Least(&Vec3::y), Least(&Vec3::z)},
        size_{Most(&Vec3::x) - min_.x, Most(&Vec3::y) - min_.y, Most(&Vec3::z) - min_.z},
        scale_((kPictureSide - 2 * kPictureMargin) / std::max({size_.x, size_.z, 1e-6})),
        canvas_(Pixels(size_.x), Pixels(size_.z), kVoid) {}

  // From the lowest polygon up, each letting a little of those below show through.
  void DrawGround() {
    std::vector<std::pair<double, const MeshPolygon*>> by_height;
    for (const MeshPolygon& polygon : mesh_.polygons) {
      double sum = 0;
      for (const std::uint32_t corner : polygon.corners) sum += mesh_.vertices[corner].y;
      by_height.emplace_back(sum / polygon.corners.size(), &polygon);
    }
    std::ranges::sort(by_height);
    std::vector<Color> colors(mesh_.legend.size());
    std::ranges::transform(mesh_.legend, colors.begin(), TerrainColor);
    const bool outlined = mesh_.polygons.size() <= 20'000;
    std::vector<Point> corners;
    for (const auto& [height, polygon] : by_height) {
      corners.clear();
      for (const std::uint32_t corner : polygon->corners)
        corners.push_back(At(mesh_.vertices[corner]));
      const double depth = (min_.y + size_.y - height) / std::max(size_.y, 4.0);
      const Color color = Blend(colors[polygon->terrain], kVoid, 0.3 * depth);
      canvas_.FillConvex(corners, color, /*opacity=*/0.8);
      for (size_t i = 0; outlined && i < corners.size(); ++i) {
        canvas_.Line(corners[i], corners[(i + 1) % corners.size()], 0.75, Blend(color, kVoid, 0.5));
      }
    }
  }

  void DrawFurnishings() {
    for (const auto& [name, shape, min, max] : mesh_.obstacles) {
      const Point low = At(min);
      const Point high = At(max);
      if (shape == MeshObstacle::Shape::kCylinder) {
        canvas_.Disc({std::midpoint(low.x, high.x), std::midpoint(low.y, high.y)},
                     (high.x - low.x) / 2, kSolid);
      } else {
        canvas_.FillConvex({low, {high.x, low.y}, high, {low.x, high.y}}, kSolid, 1);
      }
    }
    for (const MeshLink& link : mesh_.links) {
      if (mesh_.links.size() <= kMostMeshLinkLines)
        DrawArrow(link.from, link.to, kLinkColor, link.two_way);
      for (const Vec3 end : {link.from, link.to}) canvas_.Diamond(At(end), 6, kLinkColor);
    }
  }

  void DrawOverlay(const MeshOverlay& overlay) {
    for (const std::vector<Vec3>& path : overlay.paths) {
      for (size_t i = 0; i < path.size(); ++i)
        canvas_.Line(At(path[i == 0 ? 0 : i - 1]), At(path[i]), 2, kPathColor);
    }
    for (const auto& [from, to] : overlay.jumps)
      DrawArrow(from, to, kPathColor, /*both_ways=*/false);
    for (const MeshMarker& marker : overlay.markers) {
      const auto draw = marker.shape == Marker::Shape::kDisc ? &Canvas::Disc : &Canvas::Square;
      (canvas_.*draw)(At(marker.position), 7.5, kOutline);
      (canvas_.*draw)(At(marker.position), 6, marker.color);
    }
  }

  absl::StatusOr<std::string> Encode() const { return canvas_.EncodeAsPng(); }

 private:
  double Least(double Vec3::*axis) const {
    return std::ranges::min(mesh_.vertices, {}, axis).*axis;
  }
  double Most(double Vec3::*axis) const { return std::ranges::max(mesh_.vertices, {}, axis).*axis; }
  int Pixels(double length) const {
    return static_cast<int>(std::lround(length * scale_ + 2 * kPictureMargin));
  }

  Point At(Vec3 position) const {
    return {kPictureMargin + (position.x - min_.x) * scale_,
            kPictureMargin + (position.z - min_.z) * scale_};
  }

  void DrawArrow(Vec3 from, Vec3 to, Color color, bool both_ways) {
    canvas_.Line(At(from), At(to), 1.2, color, /*dash=*/7);
    canvas_.ArrowHead(At(from), At(to), 16, 1.2, color);
    if (both_ways) canvas_.ArrowHead(At(to), At(from), 16, 1.2, color);
  }

  const NavMesh& mesh_;
  Vec3 min_;
  Vec3 size_;
  double scale_;  // Pixels for a unit of length.
  Canvas canvas_;
};

}  // namespace

absl::StatusOr<std::string> EncodePicture(const NavMesh& mesh, const MeshOverlay& overlay) {
  MAPS_RETURN_IF_ERROR(Validate(mesh));
  MeshPicture picture(mesh);
  picture.DrawGround();
  picture.DrawFurnishings();
  picture.DrawOverlay(overlay);
  return picture.Encode();
}

absl::Status WritePicture(const NavMesh& mesh, const MeshOverlay& overlay,
                          const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodePicture(mesh, overlay));
  return WritePng(path, bytes);
}

}  // namespace wayline::maps
