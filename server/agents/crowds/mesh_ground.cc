#include "server/agents/crowds/mesh_ground.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/hash/hash.h"
#include "server/spaces/mesh/mesh_queries.h"

namespace wayline::server::crowds {
namespace {

// Keeps a centre on the mesh in spite of rounding in the game's positions.
constexpr double kEdgeMargin = 0.002;
// Just under the headroom that meshes are usually baked for.
constexpr double kStoreyHeight = 1.8;

Vector2 ToVector(Point2 point) { return {point.x, point.z}; }
Point2 ToPoint(Vector2 vector) { return {vector.x, vector.y}; }
Footing FootingOf(const MeshSpot& spot) {
  return {ToVector(spot.at()), spot.point.y, spot.polygon};
}
MeshSpot MeshSpotOf(const Footing& footing) {
  return {AtHeight(ToPoint(footing.at), footing.level), footing.patch};
}

}  // namespace

Ground::Traits MeshGround::traits() const {
  const MapSnapshot& map = *view_.snapshot();
  return {.stamp = absl::HashOf(map.uid, map.version, map.digest, view_.CostKey()),
          .storey = kStoreyHeight,
          .one_cost = view_.uniform(),
          .snaps_goals = true};
}

double MeshGround::Clearance(double /*radius*/) const { return kEdgeMargin; }

Ground::Placing MeshGround::Place(const Spot& spot) const {
  const Point3 position = AtHeight(ToPoint(spot.at), spot.level);
  if (!CheckPoint(position, "a unit").ok()) return {};
  const std::optional<MeshSpot> located = view_.Locate(position);
  if (!located) return {};
  const bool beside = Distance(located->at(), FromAbove(position)) > kMeshEpsilon;
  return {beside ? Placing::Kind::kInWall : Placing::Kind::kOpen, FootingOf(*located)};
}

double MeshGround::CostAt(const Footing& footing) const {
  return view_.CostOf(view_.mesh()[footing.patch].terrain);
}

// Spreads over the edges that are within reach, so that it keeps to the footing's storey.
void MeshGround::AppendWalls(const Footing& footing, double reach, std::vector<Wall>& walls) const {
  absl::InlinedVector<PolygonId, 8> waiting = {footing.patch};
  absl::flat_hash_set<PolygonId> met;
  while (!waiting.empty() && context_.budget.Work()) {
    const WalkablePolygon& polygon = view_.mesh()[waiting.back()];
    waiting.pop_back();
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
      const Wall edge = {ToVector(polygon.corners[i].at),
                         ToVector(polygon.corners[polygon.Next(i)].at)};
      if (SquaredLength(edge.NearestTo(footing.at) - footing.at) > reach * reach) continue;
      const PolygonId across = view_.Across(polygon.corners[i]);
      if (across == kNoPolygon) {
        if (edge.SideOf(footing.at) >= -kMeshEpsilon * Length(edge.to - edge.from)) {
          walls.push_back(edge);
        }
      } else if (across != footing.patch && met.insert(across).second) {
        waiting.push_back(across);
      }
    }
  }
}

std::optional<Footing> MeshGround::Walk(const Footing& from, Vector2 to,
                                        double /*clearance*/) const {
  const MeshRay ray = CastRay(view_, MeshSpotOf(from), ToPoint(to));
  return ray.clear ? std::optional(FootingOf(ray.end)) : std::nullopt;
}

double MeshGround::LevelAfter(const Footing& from, Vector2 step) const {
  if (step == Vector2{}) return from.level;
  return CastRay(view_, MeshSpotOf(from), ToPoint(from.at + step)).end.point.y;
}

MeshSpot MeshGround::OffTheCorner(const MeshSpot& before, const MeshSpot& turn,
                                  const MeshSpot& after, double radius) const {
  const Vector2 bend =
      UnitVector(ToVector(turn.at() - before.at())) - UnitVector(ToVector(after.at() - turn.at()));
  if (Length(bend) < 1e-6) return turn;
  std::vector<Wall> walls;
  AppendWalls(FootingOf(turn), kEdgeMargin, walls);
  if (walls.empty()) return turn;

  // In a narrow place, as far as the middle.
  const Point2 outward = ToPoint(UnitVector(bend));
  double offset = radius * CastRay(view_, turn, turn.at() + outward * (2 * radius)).fraction;
  for (; offset > kEdgeMargin; offset /= 4) {
    const MeshSpot moved = CastRay(view_, turn, turn.at() + outward * offset).end;
    if (CastRay(view_, moved, before.at()).clear && CastRay(view_, moved, after.at()).clear) {
      return moved;
    }
  }
  return turn;
}

Ground::Routing MeshGround::FindWay(const Footing& start, const Footing& goal, double radius) {
  const absl::Status status = FindMeshPath(view_, {.follow_ground = true}, MeshSpotOf(start),
                                           MeshSpotOf(goal), context_, path_);
  if (!status.ok() || path_.reason == Reason::kBudget) return {};
  if (path_.outcome != Outcome::kFound) return {.fault = DiscFault::kUnreachable};

  std::vector<MeshSpot>& points = path_.points;
  Way way(1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t taken = way.size() - 1;
    const bool at_link = taken < path_.links.size() && path_.links[taken].index == i;
    if (!at_link && !way.back().points.empty() && i + 1 < points.size()) {
      points[i] = OffTheCorner(points[i - 1], points[i], points[i + 1], radius);
    }
    way.back().points.push_back(FootingOf(points[i]).spot());
    if (!at_link) continue;
    way.back().link = path_.links[taken].link->name;
    way.emplace_back();
  }
  return {.way = std::move(way)};
}

}  // namespace wayline::server::crowds
