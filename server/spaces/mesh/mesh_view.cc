#include "server/spaces/mesh/mesh_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/spaces/hops.h"
#include "server/spaces/mesh/locator.h"
#include "server/spaces/mesh/mesh_connections.h"

namespace wayline::server {
namespace {

absl::Status CheckMeshProfile(const Profile& profile) {
  for (const auto& [is_set, what] :
       {std::pair(profile.size != 1, "unit size; bake one mesh for each size of unit"),
        std::pair(profile.diagonal != Diagonal::kStrict, "diagonal rule"),
        std::pair(profile.wall_cost != 0, "wall cost"),
        std::pair(profile.pay_dearest, "rule for the cost of a footprint"),
        std::pair(!profile.see_through.empty(), "terrains to see through")}) {
    if (is_set) return absl::UnimplementedError(fmt::format("a mesh takes no {}", what));
  }
  return absl::OkStatus();
}

Locator LocatorOf(const MeshView& view) {
  return {view.content().joined(), view.mesh(), view.open_terrains()};
}

}  // namespace

absl::StatusOr<MeshView> MeshView::WithCosts(const MeshContent& content, const Profile& profile) {
  if (absl::Status status = CheckMeshProfile(profile); !status.ok()) return status;
  const Legend& legend = content.legend();
  MeshView view;
  view.costs_.reserve(legend.size());
  for (const Terrain& terrain : legend.terrains())
    view.costs_.push_back(terrain.blocked ? HUGE_VAL : terrain.cost);
  for (const auto& [terrain, cost] : profile.costs) {
    const absl::StatusOr<TerrainId> id = legend.Find(terrain);
    const absl::Status status =
        id.ok() && cost ? CheckCost(legend[*id].symbol, *cost) : id.status();
    if (!status.ok()) return status;
    view.costs_[*id] = cost.value_or(HUGE_VAL);
  }

  view.movement_key_ = "m";
  std::optional<double> cheapest;
  for (int id = 0; id < legend.size(); ++id) {
    const double cost = view.costs_[id];
    view.open_[id] = cost != HUGE_VAL;
    view.movement_key_ += view.open_[id] ? '.' : '#';
    if (!view.open_[id] || !content.walkable().Has(id)) continue;
    if (cheapest && cost != *cheapest) view.uniform_ = false;
    cheapest = std::min(cost, cheapest.value_or(cost));
  }
  view.cheapest_cost_ = cheapest.value_or(1);
  if (profile.takes_links && !content.links().empty()) view.movement_key_ += Hops::KeyOf(profile);
  return view;
}

absl::StatusOr<MeshView> MeshView::Create(SnapshotPtr snapshot, const Profile& profile) {
  const MeshContent& content = *snapshot->mesh;
  absl::StatusOr<MeshView> view = WithCosts(content, profile);
  if (!view.ok()) return view;
  view->snapshot_ = std::move(snapshot);
  view->mesh_ = &content.walkable();
  view->profile_ = profile;
  view->connections_ = content.derived().GetOrBuild<MeshConnections>(
      view->movement_key_,
      [&](const MeshConnections*) { return std::make_shared<const MeshConnections>(*view); });
  return view;
}

bool MeshView::TakesWork(const MapSnapshot& snapshot, const Profile& profile) {
  const absl::StatusOr<MeshView> view = WithCosts(*snapshot.mesh, profile);
  return view.ok() && !snapshot.mesh->derived().Find<MeshConnections>(view->movement_key_);
}

std::optional<MeshSpot> MeshView::StandAt(Point3 position, double reach) const {
  return LocatorOf(*this).StandAt(position, reach);
}

std::optional<MeshSpot> MeshView::Locate(Point3 position, double snap_radius) const {
  return LocatorOf(*this).Locate(position, snap_radius);
}

std::optional<MeshSpot> MeshView::StandOn(const MeshSpot& anchor) const {
  return StandAt(anchor.point, kDefaultJoinHeight);
}

MeshSpots MeshView::SpotsAt(const MeshSpot& spot) const {
  MeshSpots spots = {spot};
  const double reach = std::min(content().source().join_height, kStandingReach);
  LocatorOf(*this).ForEachSpotAt(spot.point, reach, [&](const MeshSpot& other) {
    if (other.polygon != spot.polygon) spots.push_back({spot.point, other.polygon});
  });
  return spots;
}

std::span<const MeshHop> MeshView::hops() const { return connections_->hops(); }

std::span<const MeshHop> MeshView::HopsFrom(PolygonId polygon) const {
  const std::span<const MeshHop> all = hops();
  const auto first = std::ranges::partition_point(
      all, [&](const MeshHop& hop) { return hop.from.polygon < polygon; });
  return {first, std::find_if(first, all.end(),
                              [&](const MeshHop& hop) { return hop.from.polygon != polygon; })};
}

std::uint32_t MeshView::RegionOf(PolygonId polygon) const {
  return connections_->RegionOf(polygon);
}

bool MeshView::Reaches(PolygonId from, PolygonId to) const {
  return connections_->Leads(RegionOf(from), RegionOf(to));
}

bool MeshView::Reaches(const MeshSpot& from, const MeshSpot& to) const {
  if (Reaches(from.polygon, to.polygon)) return true;
  const MeshSpots goals = SpotsAt(to);
  const auto is_reached = ReachedFrom(from);
  return std::ranges::any_of(goals, [&](const MeshSpot& goal) { return is_reached(goal.polygon); });
}

std::function<bool(PolygonId)> MeshView::ReachedFrom(const MeshSpot& from) const {
  absl::flat_hash_set<MeshConnections::Region> reached;
  for (const MeshSpot& start : SpotsAt(from))
    connections_->Spread(RegionOf(start.polygon), reached);
  return [this, reached = std::move(reached)](PolygonId polygon) {
    return reached.contains(RegionOf(polygon));
  };
}

std::string MeshView::CostKey() const {
  return movement_key_ +
         std::string(reinterpret_cast<const char*>(costs_.data()), costs_.size() * sizeof(double));
}

}  // namespace wayline::server
