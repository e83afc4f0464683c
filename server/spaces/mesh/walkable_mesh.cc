#include "server/spaces/mesh/walkable_mesh.h"

#include <numeric>

namespace wayline::server {
namespace {

// By counting crossings. Testing the side of each edge would trust the direction of short ones.
bool Encloses(std::span<const MeshCorner> corners, Point2 point) {
  bool inside = false;
  Point2 a = corners.back().at - point;
  for (const MeshCorner& corner : corners) {
    const Point2 b = corner.at - point;
    if ((a.z > 0) != (b.z > 0) && (Cross(a, b) > 0) == (b.z > 0)) inside = !inside;
    a = b;
  }
  return inside;
}

}  // namespace

bool WalkablePolygon::Contains(Point2 point) const {
  if (corners.empty()) return false;
  if (Encloses(corners, point)) return true;
  Point2 a = corners.back().at;
  for (const MeshCorner& corner : corners) {
    const Point2 edge = corner.at - a;
    const double aside = Cross(edge, point - a);
    const bool on_line = aside * aside <= kMeshEpsilon * kMeshEpsilon * Dot(edge, edge);
    if (on_line && DistanceToSegment(a, corner.at, point) <= kMeshEpsilon) return true;
    a = corner.at;
  }
  return false;
}

Point2 WalkablePolygon::NearestTo(Point2 point) const {
  if (Encloses(corners, point)) return point;
  Point2 nearest = corners.back().at;
  Point2 a = nearest;
  for (const MeshCorner& corner : corners) {
    const double share = NearestShare(a, corner.at, point);
    const Point2 on_edge = share == 1 ? corner.at : Between(a, corner.at, share);
    if (Distance(on_edge, point) < Distance(nearest, point)) nearest = on_edge;
    a = corner.at;
  }
  return nearest;
}

std::size_t WalkableMesh::polygon_count() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
}

}  // namespace wayline::server
