#include "tests/unit/mesh_world/soundness.h"

#include <algorithm>
#include <map>

#include "server/spaces/mesh/outline.h"

namespace wayline::server {
namespace {

// Null if there is none.
const char* FaultOfCorner(const WalkableMesh& mesh, PolygonId id, std::uint32_t i) {
  const WalkablePolygon& polygon = mesh[id];
  const MeshCorner& corner = polygon.corners[i];
  const MeshCorner& next = polygon.corners[polygon.Next(i)];
  const Point2 in = corner.at - polygon.corners[polygon.Previous(i)].at;
  const Point2 out = next.at - corner.at;
  if (corner.vertex >= mesh.vertex_limit()) return "a vertex past the limit";
  if (Length(out) == 0 || corner.vertex == next.vertex) return "an edge without length";
  if (Cross(in, out) < -kMeshEpsilon / 2 * (Length(in) + Length(out))) return "a dent";
  if (corner.across == kNoPolygon) return nullptr;
  const WalkablePolygon& other = mesh[corner.across];
  if (corner.across_edge >= other.corners.size()) return "a neighbour without that edge";
  const MeshCorner& back = other.corners[corner.across_edge];
  if (back.across != id || back.across_edge != i) return "a neighbour that does not point back";
  if (back.vertex != next.vertex) return "a neighbour with another vertex";
  return corner.across_terrain == other.terrain ? nullptr : "a neighbour of another terrain";
}

template <typename Measure>
double SumOverEdges(const WalkableMesh& mesh, Measure measure) {
  double sum = 0;
  for (PolygonId id = 0; id < mesh.polygon_limit(); ++id) {
    const WalkablePolygon& polygon = mesh[id];
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
      const Point2 pivot = polygon.corners[0].at;
      sum += measure(polygon.corners[i].at - pivot, polygon.corners[polygon.Next(i)].at - pivot,
                     polygon.corners[i].across);
    }
  }
  return sum;
}

}  // namespace

testing::AssertionResult IsSound(const WalkableMesh& mesh) {
  std::map<VertexId, Point2> points;
  std::size_t in_use = 0;
  std::size_t listed = 0;
  for (PolygonId id = 0; id < mesh.polygon_limit(); ++id) {
    const WalkablePolygon& polygon = mesh[id];
    in_use += polygon.corners.empty() ? 0 : 1;
    if (polygon.whole == id)
      mesh.ForEachPiece(id, [&](PolygonId piece) { listed += mesh[piece].whole == id ? 1 : 0; });
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
      const MeshCorner& corner = polygon.corners[i];
      const char* fault =
          polygon.corners.size() < 3 ? "too few corners" : FaultOfCorner(mesh, id, i);
      if (points.try_emplace(corner.vertex, corner.at).first->second != corner.at)
        fault = "a vertex that is elsewhere too";
      if (fault == nullptr) continue;
      return testing::AssertionFailure() << "polygon " << id << " has " << fault << " at "
                                         << DescribePoint(AtHeight(corner.at, 0));
    }
  }
  if (in_use == listed && in_use == mesh.polygon_count()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << in_use << " polygons, " << listed << " in lists of pieces, "
                                     << mesh.polygon_count() << " counted";
}

double GroundArea(const WalkableMesh& mesh) {
  return SumOverEdges(mesh, [](Point2 a, Point2 b, PolygonId) { return Cross(a, b) / 2; });
}

double WallLength(const WalkableMesh& mesh) {
  return SumOverEdges(mesh, [](Point2 a, Point2 b, PolygonId across) {
    return across == kNoPolygon ? Distance(a, b) : 0;
  });
}

std::vector<TestFace> ShatteredSquare(int side, int cuts, bool on_lattice, std::mt19937& random) {
  std::vector<TestFace> faces = {Slab({0, 0}, Point2{1, 1} * side)};
  for (int i = 0; i < cuts; ++i) {
    Point2 through = {DrawShare(random) * side, DrawShare(random) * side};
    Point2 normal = {DrawShare(random) - 0.5, DrawShare(random) - 0.5};
    if (on_lattice) {
      through = {std::round(through.x), std::round(through.z)};
      normal = {std::round(normal.x * 3), std::round(normal.z * 3)};
    }
    const std::size_t chosen = random() % faces.size();
    Outline left(faces[chosen].corners.begin(), faces[chosen].corners.end());
    const auto beyond = [&](Point3 point) { return Dot(FromAbove(point) - through, normal); };
    if (std::ranges::none_of(left, [&](Point3 point) { return beyond(point) > 0.1; }) ||
        std::ranges::none_of(left, [&](Point3 point) { return beyond(point) < -0.1; })) {
      continue;
    }
    Outline right = left;
    Clip(left, beyond);
    Clip(right, [&](Point3 point) { return -beyond(point); });
    faces[chosen].corners.assign(left.begin(), left.end());
    faces.push_back({{right.rbegin(), right.rend()}, static_cast<std::uint32_t>(random() % 2)});
  }
  return faces;
}

}  // namespace wayline::server
