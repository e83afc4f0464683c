#include "viewer/model/mesh/scene.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "viewer/model/mesh/scan.h"

namespace wayline::viewer {
namespace {

// A polygon's detail triangles if it has any, and otherwise a fan.
std::vector<MeshScene::Triangle> Triangulate(const Mesh& mesh) {
  std::vector<MeshScene::Triangle> triangles;
  for (std::uint32_t id = 0; id < mesh.polygons.size(); ++id) {
    const auto& [corners, terrain, detail] = mesh.polygons[id];
    for (const Mesh::Triangle& vertices : detail) triangles.push_back({vertices, id});
    for (std::size_t i = 2; detail.empty() && i < corners.size(); ++i) {
      triangles.push_back({{corners[0], corners[i - 1], corners[i]}, id});
    }
  }
  return triangles;
}

// Where a point lies among `side` columns and rows that span the bounds.
Point InRaster(Point point, const Bounds& bounds, int side) {
  constexpr double kLeastExtent = 1e-9;
  return {
      side * (point.x - bounds.least.x) / std::max(bounds.most.x - bounds.least.x, kLeastExtent),
      side * (point.y - bounds.least.y) / std::max(bounds.most.y - bounds.least.y, kLeastExtent), 0,
      point.height};
}

std::optional<double> HeightWithin(const std::array<Point, 3>& corners, Point point) {
  constexpr double kSlack = 1e-9;
  const auto area = [](Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  };
  const double whole = area(corners[0], corners[1], corners[2]);
  if (whole == 0) return std::nullopt;
  double height = 0;
  for (int i = 0; i < 3; ++i) {
    const double weight = area(point, corners[(i + 1) % 3], corners[(i + 2) % 3]) / whole;
    if (weight < -kSlack) return std::nullopt;
    height += weight * corners[i].height;
  }
  return height;
}

}  // namespace

void Bounds::Add(Point point) {
  least = {std::min(least.x, point.x), std::min(least.y, point.y), 0,
           std::min(least.height, point.height)};
  most = {std::max(most.x, point.x), std::max(most.y, point.y), 0,
          std::max(most.height, point.height)};
}

std::array<Point, 8> Bounds::Corners() const {
  std::array<Point, 8> corners;
  for (int i = 0; i < 8; ++i) {
    corners[i] = {i % 4 == 1 || i % 4 == 2 ? most.x : least.x, i % 4 >= 2 ? most.y : least.y, 0,
                  i >= 4 ? most.height : least.height};
  }
  return corners;
}

MeshScene::MeshScene(const Mesh& mesh) : vertices_(ToPoints(mesh.vertices)) {
  for (const Mesh::Polygon& polygon : mesh.polygons) terrains_.push_back(polygon.terrain);
  SortIntoPatches(Triangulate(mesh));
  FindCuts();
}

std::array<Point, 3> MeshScene::CornersOf(const Triangle& triangle) const {
  return {vertices_[triangle.vertices[0]], vertices_[triangle.vertices[1]],
          vertices_[triangle.vertices[2]]};
}

void MeshScene::SortIntoPatches(const std::vector<Triangle>& triangles) {
  constexpr double kTrianglesEach = 256;
  if (triangles.empty()) return;
  bounds_ = Bounds::Of(CornersOf(triangles.front())[0]);
  for (const Triangle& triangle : triangles) {
    for (const Point corner : CornersOf(triangle)) bounds_.Add(corner);
  }
  const int side = static_cast<int>(std::ceil(std::sqrt(triangles.size() / kTrianglesEach)));
  const auto line_of = [side](double place) { return std::min(static_cast<int>(place), side - 1); };
  patches_.resize(static_cast<std::size_t>(side) * side);
  for (const Triangle& triangle : triangles) {
    const std::array<Point, 3> corners = CornersOf(triangle);
    const Point place = InRaster(corners[0], bounds_, side);
    Patch& patch = patches_[line_of(place.y) * side + line_of(place.x)];
    if (patch.triangles.empty()) patch.bounds = Bounds::Of(corners[0]);
    for (const Point corner : corners) patch.bounds.Add(corner);
    patch.triangles.push_back(triangle);
  }
  std::erase_if(patches_, [](const Patch& patch) { return patch.triangles.empty(); });
}

// Plumb lines find the gaps between ground and the ground above it, each of which needs a cut. The
// gap with the lowest ceiling is cut just under that, which also cuts as many others as can be.
void MeshScene::FindCuts() {
  constexpr int kSide = 256;
  constexpr std::size_t kMaxSamples = 64 * kSide * kSide;
  constexpr double kLeastHeadroom = 1;
  constexpr double kUnderCeiling = 0.25;
  std::vector<std::pair<int, double>> samples;
  for (const Patch& patch : patches_) {
    for (const Triangle& triangle : patch.triangles) {
      if (samples.size() > kMaxSamples) break;
      std::array<Point, 3> corners = CornersOf(triangle);
      for (Point& corner : corners) corner = InRaster(corner, bounds_, kSide);
      ScanTriangle(corners, kSide, kSide,
                   [&](int line, double height) { samples.emplace_back(line, height); });
    }
  }
  std::sort(samples.begin(), samples.end());
  std::vector<std::pair<double, double>> gaps;  // The ceiling and the floor.
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const auto& [line, floor] = samples[i - 1];
    if (samples[i].first == line && samples[i].second - floor > kLeastHeadroom) {
      gaps.emplace_back(samples[i].second, floor);
    }
  }
  std::sort(gaps.begin(), gaps.end());
  for (const auto& [ceiling, floor] : gaps) {
    if (cuts_.empty() || cuts_.back() <= floor) cuts_.push_back(ceiling - kUnderCeiling);
  }
}

int MeshScene::StoreyAt(double height) const {
  return static_cast<int>(std::upper_bound(cuts_.begin(), cuts_.end(), height) - cuts_.begin());
}

std::optional<MeshScene::Ground> MeshScene::GroundAt(Point point) const {
  std::optional<Ground> best;
  const auto gap = [&](double height) { return std::abs(height - point.height); };
  for (const auto& [box, triangles] : patches_) {
    if (point.x < box.least.x || point.x > box.most.x || point.y < box.least.y ||
        point.y > box.most.y) {
      continue;
    }
    for (const Triangle& triangle : triangles) {
      const std::optional<double> height = HeightWithin(CornersOf(triangle), point);
      if (height && (!best || gap(*height) < gap(best->point.height))) {
        best = Ground{{point.x, point.y, 0, *height}, terrains_[triangle.polygon]};
      }
    }
  }
  return best;
}

}  // namespace wayline::viewer
