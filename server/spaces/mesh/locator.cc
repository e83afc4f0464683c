#include "server/spaces/mesh/locator.h"

#include "server/spaces/mesh/mesh_content.h"
#include "server/spaces/mesh/outline.h"

namespace wayline::server {
namespace {

Point3 OffsetBetween(Point3 from, Point3 to) {
  return {to.x - from.x, to.y - from.y, to.z - from.z};
}
double Dot3(Point3 a, Point3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Calls `offer` with points seen from above, one of which is under the point of a piece's part of
// the triangle that is nearest to the position.
template <typename Offer>
void OfferNearest(const GroundTriangle& triangle, const WalkablePolygon& piece, Point3 position,
                  Offer offer) {
  const Point3 u = OffsetBetween(triangle[0], triangle[1]);
  const Point3 v = OffsetBetween(triangle[0], triangle[2]);
  const Point3 normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
  if (normal.y == 0) return;
  const double above = Dot3(OffsetBetween(triangle[0], position), normal) / Dot3(normal, normal);
  const Point2 foot = FromAbove(position) - FromAbove(normal) * above;
  if (piece.Contains(foot)) offer(foot);

  Outline patch = OutlineOf(piece);
  for (int i = 0; i < 3; ++i) {
    const Point2 a = FromAbove(triangle[i]);
    const Point2 edge = FromAbove(triangle[(i + 1) % 3]) - a;
    Clip(patch, [&](Point3 point) {
      return Cross(edge, FromAbove(point) - a) * std::copysign(1.0, normal.y);
    });
  }
  for (Point3& corner : patch)
    corner.y = triangle[0].y -
               Dot(FromAbove(corner) - FromAbove(triangle[0]), FromAbove(normal)) / normal.y;
  for (std::size_t i = 0; i < patch.size(); ++i) {
    const Point3 a = patch[i];
    const Point3 b = patch[(i + 1) % patch.size()];
    const Point3 edge = OffsetBetween(a, b);
    if (Dot3(edge, edge) == 0) continue;
    const double share =
        std::clamp(Dot3(OffsetBetween(a, position), edge) / Dot3(edge, edge), 0.0, 1.0);
    offer(Between(FromAbove(a), FromAbove(b), share));
  }
}

}  // namespace

std::optional<MeshSpot> Locator::StandAt(Point3 position, double reach) const {
  std::optional<MeshSpot> best;
  const auto gap = [&](const MeshSpot& spot) { return std::abs(spot.point.y - position.y); };
  ForEachSpotAt(position, reach, [&](const MeshSpot& spot) {
    if (!best || gap(spot) < gap(*best)) best = spot;
  });
  return best;
}

std::optional<MeshSpot> Locator::Locate(Point3 position, double snap_radius) const {
  std::optional<MeshSpot> best = StandAt(position, kStandingReach);
  if (best) return best;
  double radius = snap_radius + kMeshEpsilon;
  joined.tree.ForEachNear(position, radius, [&](PolygonId whole) {
    mesh.ForEachPiece(whole, [&](PolygonId id) {
      if (!open[mesh[id].terrain]) return;
      const Point2 nearest_from_above = mesh[id].NearestTo(FromAbove(position));
      if (Distance(nearest_from_above, FromAbove(position)) > radius) return;
      const auto offer = [&](Point2 at) {
        if (Distance(at, FromAbove(position)) > radius) return;
        const Point3 point = AtHeight(at, joined.HeightAt(whole, at));
        const double distance = Distance3(point, position);
        if (distance > radius || (best && distance == radius)) return;
        radius = distance;
        best = {point, id};
      };
      offer(nearest_from_above);
      joined.surface.ForEachTriangle(joined.origins[whole], [&](const GroundTriangle& triangle) {
        OfferNearest(triangle, mesh[id], position, offer);
      });
    });
  });
  return best;
}

}  // namespace wayline::server
