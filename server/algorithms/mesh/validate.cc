// Whether a path can still be walked, and at what cost.

#include <fmt/core.h>

#include <cmath>
#include <cstddef>

#include "server/algorithms/mesh/mesh_paths.h"
#include "server/algorithms/mesh/route_costs.h"

namespace wayline::server {
namespace {

absl::Status CheckPathToValidate(const MeshValidateQuery& query) {
  const std::size_t points = query.path.size();
  if (points == 0) return absl::InvalidArgumentError("the path to validate has no points");
  if (points > kMaxValidatedPoints) {
    return absl::InvalidArgumentError(fmt::format(
        "the path to validate has {} points, and the limit is {}", points, kMaxValidatedPoints));
  }
  std::size_t first_free = 0;
  for (const NamedLink& link : query.links) {
    if (link.index < first_free || link.index >= points - 1) {
      return absl::InvalidArgumentError(
          fmt::format("a link has the index {}, but indexes must rise, and the path has {} legs",
                      link.index, points - 1));
    }
    first_free = link.index + 1;
  }
  absl::Status status;
  for (const Point3& point : query.path) status.Update(CheckPoint(point, "a point of the path"));
  return status;
}

// The leg by a named link, as if it were a ray.
MeshRay TakeLink(const MeshView& view, const MeshSpot& from, Point3 to, std::string_view name,
                 Budget& budget) {
  const auto is_at = [](const MeshSpot& end, Point3 point) {
    return Distance(end.at(), FromAbove(point)) <= kMeshEpsilon &&
           std::abs(end.point.y - point.y) <= kStandingReach;
  };
  for (const MeshSpot& same : view.SpotsAt(from)) {
    if (view.RegionOf(same.polygon) != view.RegionOf(from.polygon)) continue;
    for (const MeshHop& hop : view.HopsFrom(same.polygon)) {
      if (budget.Work() && hop.link->name == name && is_at(hop.from, same.point) &&
          is_at(hop.to, to)) {
        return {.clear = true, .end = hop.to, .cost = hop.cost};
      }
    }
  }
  return {.end = {to}};
}

}  // namespace

absl::StatusOr<MeshValidateAnswer> ValidateMeshPath(const MeshView& view,
                                                    const MeshValidateQuery& query,
                                                    SearchContext& context) {
  if (absl::Status status = CheckPathToValidate(query); !status.ok()) return status;
  const std::optional<MeshSpot> start = view.StandAt(query.path[0]);
  if (!start) return MeshValidateAnswer{.blocker = query.path[0]};

  // Where polygons only touch, a path may begin in either, but it cannot pass from one to the
  // other.
  MeshSpots spots = view.SpotsAt(*start);
  auto link = query.links.begin();
  double cost = 0;
  for (int i = 0; i + 1 < std::ssize(query.path); ++i) {
    const Point3 to = query.path[i + 1];
    const bool by_link = link != query.links.end() && link->index == static_cast<std::size_t>(i);
    if (!by_link && to == query.path[i]) continue;
    MeshRay leg = {.fraction = -1};
    for (const MeshSpot& from : spots) {
      const MeshRay ray = by_link ? TakeLink(view, from, to, link->name, context.budget)
                                  : WalkToward(view, from, to, context.budget);
      if (!leg.clear && (ray.clear || ray.fraction > leg.fraction)) leg = ray;
    }
    if (!context.budget.interruption().ok()) return context.budget.interruption();
    if (!leg.clear) return MeshValidateAnswer{.blocker = leg.end.point, .leg_index = i};
    cost += leg.cost;
    spots = {leg.end};
    if (by_link) ++link;
  }
  return MeshValidateAnswer{.cost = cost};
}

}  // namespace wayline::server
