#include "server/algorithms/mesh/trip.h"

#include <fmt/core.h>

#include <cmath>

#include "server/index/mesh_sight/orientation.h"

namespace wayline::server {

Point2 MeshTarget::NearestTo(const Floorplan& plan, Point2 from) const {
  if (radius == 0) return inside;
  const Point2 centre = inside;
  const double distance = Distance(centre, from);
  const Point2 on_disc = distance <= radius ? from : Between(centre, from, radius / distance);
  // Unless the polygon holds that, the nearest is on the part of an edge that the disc holds.
  bool holds = true;
  Point2 nearest = spot.at();
  for (EdgeId id = plan.FirstEdge(spot.polygon); id < plan.EndEdge(spot.polygon); ++id) {
    const Point2 a = plan.StartOf(id);
    const Point2 b = plan.StartOf(plan.Next(id));
    holds &= Orientation(a, b, on_disc) >= 0;
    const double length = Distance(a, b);
    const double aside = Cross(b - a, centre - a) / length;
    if (std::abs(aside) > radius) continue;
    const double middle = Dot(b - a, centre - a) / (length * length);
    const double half = std::sqrt(radius * radius - aside * aside) / length;
    const double least = std::max(0.0, middle - half);
    const double most = std::min(1.0, middle + half);
    if (least > most) continue;
    const double share = std::clamp(NearestShare(a, b, from), least, most);
    const Point2 point = share == 1 ? b : Between(a, b, share);
    if (Distance(from, point) < Distance(from, nearest)) nearest = point;
  }
  return holds ? on_disc : nearest;
}

void SortByPolygon(std::vector<MeshTarget>& targets) {
  std::ranges::sort(targets, {}, [](const MeshTarget& target) {
    return std::pair(target.spot.polygon, target.index);
  });
}

bool StartsReach::Has(PolygonId polygon) {
  const std::uint32_t region = view_.RegionOf(polygon);
  const auto walks = [&](const MeshEnd& start) {
    return view_.RegionOf(start.spot.polygon) == region;
  };
  if (std::ranges::any_of(starts_, walks)) return true;
  if (!view_.has_links()) return false;
  const auto [known, added] = by_region_.try_emplace(region);
  if (added) {
    known->second = std::ranges::any_of(
        starts_, [&](const MeshEnd& start) { return view_.Reaches(start.spot.polygon, polygon); });
  }
  return known->second;
}

void AddTargetsInRange(const MeshView& view, Point3 goal, double range, int index, Budget& budget,
                       std::vector<MeshTarget>& targets) {
  const Point2 centre = FromAbove(goal);
  const Box3 area = Grown({goal, goal}, range, std::max(range, kStandingReach));
  view.content().ForEachPolygonIn(area, [&](PolygonId polygon) {
    if (!view.IsOpen(polygon) || !budget.Work()) return;
    const MeshSpot nearest = SpotOn(view, polygon, view.mesh()[polygon].NearestTo(centre));
    const double rise = std::abs(nearest.point.y - goal.y);
    if (rise > kStandingReach && rise >= range) return;
    const double radius = rise <= kStandingReach ? range : std::sqrt(range * range - rise * rise);
    if (Distance(centre, nearest.at()) <= radius)
      targets.push_back({{nearest, centre, index}, radius});
  });
}

std::optional<MeshEnd> NearestReachable(const MeshView& view, std::span<const MeshEnd> starts,
                                        std::span<const Point3> goals, Budget& budget) {
  std::optional<MeshEnd> nearest;
  double radius = HUGE_VAL;
  StartsReach reach(view, starts);
  for (int index = 0; index < std::ssize(goals); ++index) {
    const Point3 goal = goals[index];
    const auto consider = [&](PolygonId polygon) {
      if (!budget.Work()) radius = -1;
      if (!view.IsOpen(polygon) || !reach.Has(polygon)) return;
      const MeshSpot spot = SpotOn(view, polygon, view.mesh()[polygon].NearestTo(FromAbove(goal)));
      const double distance =
          std::hypot(Distance(spot.at(), FromAbove(goal)), spot.point.y - goal.y);
      if (distance >= radius) return;
      radius = distance;
      nearest = MeshEnd{.spot = spot, .index = index};
    };
    view.content().joined().tree.ForEachNear(
        goal, radius, [&](PolygonId whole) { view.mesh().ForEachPiece(whole, consider); });
  }
  return radius < 0 ? std::nullopt : nearest;
}

absl::Status CheckMeshLength(double length, std::string_view what) {
  if (std::isfinite(length) && length >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("{} is {}, but must be finite and not negative", what, length));
}

}  // namespace wayline::server
