#include "server/spaces/mesh/cutting/footprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "server/spaces/mesh/mesh_content.h"
#include "server/world/counted.h"

namespace wayline::server {
namespace {

constexpr double kLeastObstacleWidth = 1e-4;

Box3 BoxAround(const ObstacleShape& shape) {
  if (const auto* box = std::get_if<Box3>(&shape)) return *box;
  const auto& [base, radius, height] = std::get<Cylinder>(shape);
  return Grown({base, {base.x, base.y + height, base.z}}, radius, 0);
}

absl::Status CheckBounds(const Box3& box, std::string_view name) {
  for (const Point3 corner : {box.min, box.max}) {
    absl::Status status = CheckPoint(corner, fmt::format("a corner of the obstacle '{}'", name));
    if (!status.ok()) return status;
  }
  const Point3 size = {box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
  if (std::min(size.x, size.z) >= kLeastObstacleWidth && size.y >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "the obstacle '{}' measures {}, but must be at least {} in x and z, and not negative in y",
      name, DescribePoint(size), kLeastObstacleWidth));
}

// The sides of the box come first, and the others then trim its corners, which keeps pieces small.
std::vector<HalfPlane> SidesOf(const ObstacleShape& shape, const Box3& box) {
  const Point2 least = FromAbove(box.min);
  const Point2 most = FromAbove(box.max);
  std::vector<HalfPlane> sides = {
      {least, {-1, 0}}, {most, {1, 0}}, {least, {0, -1}}, {most, {0, 1}}};
  const auto* cylinder = std::get_if<Cylinder>(&shape);
  if (cylinder == nullptr) return sides;
  // Written out, so that every server has the same bits.
  constexpr double kOf45 = std::numbers::sqrt2 / 2;
  constexpr double kCos = 0.9238795325112867;  // These two of 22.5 degrees.
  constexpr double kSin = 0.3826834323650898;
  for (Point2 outward : {Point2{kOf45, kOf45}, Point2{kCos, kSin}, Point2{kSin, kCos}}) {
    for (int quarter = 0; quarter < 4; ++quarter, outward = {-outward.z, outward.x})
      sides.push_back({FromAbove(cylinder->base) + outward * cylinder->radius, outward});
  }
  return sides;
}

// A polygon's ground within the sides, in flat patches.
std::vector<Outline> GroundWithin(std::span<const HalfPlane> sides, PolygonId id,
                                  const JoinedMesh& mesh) {
  Outline common = OutlineOf((*mesh.uncut)[id]);
  ClipToAll(common, sides);
  if (common.empty()) return {};
  std::vector<Outline> patches;
  mesh.surface.ForEachTriangle(mesh.origins[id], [&](const GroundTriangle& triangle) {
    Outline patch(triangle.begin(), triangle.end());
    ClipToAll(patch, sides);
    if (!patch.empty()) patches.push_back(std::move(patch));
  });
  if (!patches.empty()) return patches;
  for (Point3& corner : common) corner.y = mesh.HeightAt(id, FromAbove(corner));
  return {common};
}

struct Interval {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
};

template <typename Measure>
Interval IntervalOf(const std::vector<Outline>& patches, Measure measure) {
  Interval interval;
  for (const Outline& patch : patches) {
    for (const Point3 corner : patch)
      interval = {std::min(interval.least, measure(corner)),
                  std::max(interval.most, measure(corner))};
  }
  return interval;
}

// Of length 1: the line along which a polygon slopes on the whole, up or down.
std::optional<Point2> SlopeOf(PolygonId id, const JoinedMesh& mesh) {
  const std::vector<Point3>& vertices = mesh.surface.source().vertices;
  const std::span<const std::uint32_t> corners = mesh.surface.CornersOf(mesh.origins[id]);
  const Point3 pivot = vertices[corners.back()];
  Point2 normal;
  Point3 a;
  for (const std::uint32_t vertex : corners) {
    const Point3 b =
        AtHeight(FromAbove(vertices[vertex]) - FromAbove(pivot), vertices[vertex].y - pivot.y);
    normal = normal + Point2{a.y * b.z - a.z * b.y, a.x * b.y - a.y * b.x};
    a = b;
  }
  if (Length(normal) == 0) return std::nullopt;
  return normal * (1 / Length(normal));
}

// The level lines between which the patches keep within the heights. A limit that would spare only
// a hairline is left out, since a path could follow that through the obstacle.
std::vector<HalfPlane> LimitsOnSlope(std::vector<Outline> patches, Point2 slope,
                                     const Box3& reach) {
  constexpr double kHairline = 0.05;
  const Point2 pivot = FromAbove(patches[0][0]);
  const auto along = [&](Point3 point) { return Dot(FromAbove(point) - pivot, slope); };
  const Interval all = IntervalOf(patches, along);
  for (Outline& patch : patches) {
    Clip(patch, [&](Point3 point) { return point.y - reach.max.y; });
    Clip(patch, [&](Point3 point) { return reach.min.y - point.y; });
  }
  const Interval within = IntervalOf(patches, along);
  std::vector<HalfPlane> limits;
  if (within.least > within.most) return limits;
  if (within.least - all.least > kHairline)
    limits.push_back({pivot + slope * within.least, slope * -1});
  if (all.most - within.most > kHairline) limits.push_back({pivot + slope * within.most, slope});
  return limits;
}

std::vector<ObstacleFootprint::Bite> BitesOf(std::span<const HalfPlane> sides, const Box3& box,
                                             const JoinedMesh& mesh) {
  Box3 reach = Grown(box, 0, kMeshEpsilon);
  reach.min.y -= kStandingReach;
  std::vector<ObstacleFootprint::Bite> near;
  std::vector<PolygonId> pending;  // At first, those whose ground the obstacle touches.
  mesh.tree.ForEachIn(reach, [&](PolygonId id) {
    std::vector<Outline> patches = GroundWithin(sides, id, mesh);
    const Interval heights = IntervalOf(patches, [](Point3 point) { return point.y; });
    if (heights.least > reach.max.y || heights.most < reach.min.y) return;
    if (heights.most >= box.min.y - kMeshEpsilon) pending.push_back(id);
    near.push_back({id});
    if (heights.least >= reach.min.y && heights.most <= reach.max.y) return;
    if (const std::optional<Point2> slope = SlopeOf(id, mesh))
      near.back().limits = LimitsOnSlope(std::move(patches), *slope, reach);
  });
  std::ranges::sort(near, {}, &ObstacleFootprint::Bite::polygon);

  std::vector<bool> bitten(near.size());
  while (!pending.empty()) {
    const PolygonId id = pending.back();
    pending.pop_back();
    const auto found = std::ranges::lower_bound(near, id, {}, &ObstacleFootprint::Bite::polygon);
    if (found == near.end() || found->polygon != id || bitten[found - near.begin()]) continue;
    bitten[found - near.begin()] = true;
    for (const MeshCorner& corner : (*mesh.uncut)[id].corners) pending.push_back(corner.across);
  }
  std::vector<ObstacleFootprint::Bite> bites;
  for (std::size_t i = 0; i < near.size(); ++i) {
    if (bitten[i]) bites.push_back(std::move(near[i]));
  }
  return bites;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ObstacleFootprint>> ObstacleFootprint::Of(
    const MeshObstacle& obstacle, const JoinedMesh& mesh) {
  const Box3 box = BoxAround(obstacle.shape);
  if (absl::Status status = CheckBounds(box, obstacle.name); !status.ok()) return status;
  ObstacleFootprint footprint{SidesOf(obstacle.shape, box), Grown(box, 0, HUGE_VAL)};
  footprint.bites = BitesOf(footprint.sides, box, mesh);
  const std::size_t bytes =
      footprint.sides.capacity() * sizeof(HalfPlane) + footprint.bites.capacity() * sizeof(Bite);
  return MakeCounted(std::move(footprint), bytes);
}

}  // namespace wayline::server
