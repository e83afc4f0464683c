#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "server/spaces/mesh/joining/steps.h"

namespace wayline::server::joining {
namespace {

constexpr double kUsualTolerance = 1e-3;
constexpr double kLargestTolerance = 0.02;
constexpr Site kNoSite = UINT32_MAX;

// Neighbouring tiles each round the line between them their own way. Moving such lines onto one
// another keeps the border straight, so that no polygon there has to be split.
class Straightener {
 public:
  Straightener(const Plan& plan, double Point3::*axis) {
    const MeshSource& source = plan.surface.source();
    std::vector<double> lines;
    for (std::uint32_t polygon = 0; polygon < source.corner_counts.size(); ++polygon) {
      const std::span<const std::uint32_t> corners = plan.surface.CornersOf(polygon);
      double before = source.vertices[corners.back()].*axis;
      for (const std::uint32_t vertex : corners) {
        const double value = source.vertices[vertex].*axis;
        if (std::exchange(before, value) == value) lines.push_back(value);
      }
    }
    std::ranges::sort(lines);
    double kept = -HUGE_VAL;
    for (const double line : lines) {
      if (line - kept > plan.tolerance / 2) kept = line;
      if (line != kept) moves_[line] = kept;
    }
  }

  double operator()(double value) const {
    const auto move = moves_.find(value);
    return move == moves_.end() ? value : move->second;
  }

 private:
  absl::flat_hash_map<double, double> moves_;
};

// A vertex takes the nearest site within the tolerance, or makes a new one.
class Welder {
 public:
  explicit Welder(Plan& plan)
      : plan_(plan),
        straight_x_(plan, &Point3::x),
        straight_z_(plan, &Point3::z),
        sites_of_vertices_(plan.surface.source().vertices.size(), kNoSite) {}

  RingCorner CornerAt(std::uint32_t vertex) {
    const Point3 point = plan_.surface.source().vertices[vertex];
    Site& site = sites_of_vertices_[vertex];
    if (site == kNoSite) site = SiteAt({straight_x_(point.x), straight_z_(point.z)});
    return {.site = site, .y = point.y};
  }

 private:
  // Shifted, so that round numbers do not lie on the borders of buckets.
  std::int64_t BucketOf(double value) const {
    return std::llround(value / (8 * plan_.tolerance) + 0.23);
  }

  Site SiteAt(Point2 point) {
    const double tolerance = plan_.tolerance;
    Site nearest = kNoSite;
    double least = tolerance;
    for (auto x = BucketOf(point.x - tolerance); x <= BucketOf(point.x + tolerance); ++x) {
      for (auto z = BucketOf(point.z - tolerance); z <= BucketOf(point.z + tolerance); ++z) {
        const auto bucket = latest_.find({x, z});
        if (bucket == latest_.end()) continue;
        for (Site site = bucket->second; site != kNoSite; site = earlier_[site]) {
          const double distance = Distance(plan_.sites[site], point);
          if (distance > least) continue;
          least = distance;
          nearest = site;
        }
      }
    }
    if (nearest != kNoSite) return nearest;
    Site& latest =
        latest_.try_emplace({BucketOf(point.x), BucketOf(point.z)}, kNoSite).first->second;
    earlier_.push_back(std::exchange(latest, plan_.sites.size()));
    plan_.sites.push_back(point);
    return latest;
  }

  Plan& plan_;
  Straightener straight_x_;
  Straightener straight_z_;
  std::vector<Site> sites_of_vertices_;
  // Each bucket's sites are a linked list.
  absl::flat_hash_map<std::pair<std::int64_t, std::int64_t>, Site> latest_;
  std::vector<Site> earlier_;
};

// The loop does not turn right on the whole. Faults that welding may have made do not count.
absl::Status CheckConvex(const Loop& loop, std::uint32_t polygon, const Plan& plan) {
  if (loop.size() <= 3) return absl::OkStatus();
  const double slack = 4 * plan.tolerance;
  const auto at = [&](std::size_t i) { return plan.sites[loop[i % loop.size()].site]; };
  double turned = 0;
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const Point2 in = at(i + 1) - at(i);
    const Point2 out = at(i + 2) - at(i + 1);
    if (Cross(in, out) < -slack * (Length(in) + Length(out))) {
      return absl::InvalidArgumentError(fmt::format(
          "polygon {} is not convex seen from above: it turns the other way at {}; split it",
          polygon, DescribePoint(AtHeight(at(i + 1), loop[(i + 1) % loop.size()].y))));
    }
    if (loop.size() > 4) turned += std::atan2(Cross(in, out), Dot(in, out));
  }
  if (turned < 3 * std::numbers::pi || WidthOf(loop, plan.sites) < slack) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "polygon {} is not convex seen from above: it winds round more than once", polygon));
}

bool SamePlace(const RingCorner& a, const RingCorner& b) { return a.site == b.site && a.y == b.y; }

// Exports often hold a face twice, once for each side.
class Repeats {
 public:
  // The loop begins at its least site. If it is new, it is expected to become the next ring.
  bool Has(const Loop& loop, const Rings& rings) {
    std::size_t hash = 0;
    for (const RingCorner& corner : loop) hash = absl::HashOf(hash, corner.site, corner.y);
    const std::uint32_t ring = rings_.try_emplace(hash, rings.size()).first->second;
    return ring < rings.size() && std::ranges::equal(loop, rings[ring], SamePlace);
  }

 private:
  absl::flat_hash_map<std::size_t, std::uint32_t> rings_;
};

}  // namespace

Plan PlanFor(const Surface& surface, const Box3& bounds) {
  const MeshSource& source = surface.source();
  const double farthest = std::max({-bounds.min.x, bounds.max.x, -bounds.min.z, bounds.max.z});
  const double extent = std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
  double tolerance = std::clamp(extent * kUsualTolerance, 10 * kMeshEpsilon, kUsualTolerance);
  // Far from the origin, a file of 32-bit numbers is rounded by more than that.
  const auto is_float = [](const Point3& point) {
    return static_cast<float>(point.x) == point.x && static_cast<float>(point.z) == point.z;
  };
  if (std::ranges::all_of(source.vertices, is_float))
    tolerance = std::clamp(farthest * 0x1p-21, tolerance, kLargestTolerance);
  return {.surface = surface,
          .tolerance = tolerance,
          .rounding = std::max(1e-11, farthest * 0x1p-50),
          .join_height = source.join_height};
}

absl::StatusOr<Rings> Weld(Plan& plan) {
  Welder welder(plan);
  Repeats repeats;
  Rings rings;
  Loop loop;
  for (std::uint32_t polygon = 0; polygon < plan.surface.source().corner_counts.size(); ++polygon) {
    loop.clear();
    for (const std::uint32_t vertex : plan.surface.CornersOf(polygon)) {
      const RingCorner corner = welder.CornerAt(vertex);
      if (loop.empty() || loop.back().site != corner.site) loop.push_back(corner);
    }
    if (loop.back().site == loop.front().site) loop.pop_back();
    if (WidthOf(loop, plan.sites) < 0) std::ranges::reverse(loop);
    if (absl::Status status = CheckConvex(loop, polygon, plan); !status.ok()) return status;
    std::rotate(loop.begin(), std::ranges::min_element(loop, {}, &RingCorner::site), loop.end());
    if (!repeats.Has(loop, rings)) AddUntangled(loop, polygon, plan.sites, rings);
  }
  return rings;
}

}  // namespace wayline::server::joining
