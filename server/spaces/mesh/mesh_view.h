#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "server/spaces/mesh/mesh_content.h"
#include "server/spaces/profile.h"

namespace wayline::server {

class MeshConnections;

using MeshSpots = absl::InlinedVector<MeshSpot, 4>;

// A link taken one way. A two-way link makes two.
struct MeshHop {
  MeshSpot from;
  MeshSpot to;
  double cost = 0;
  const MeshLink* link = nullptr;  // Lives as long as the view.
};

// One snapshot of a mesh as one kind of unit sees it. A polygon is *open* if the profile allows its
// terrain. Immutable, and keeps alive all that it shows. Positions must have passed CheckPoint.
class MeshView {
 public:
  // Refuses what only a grid's profile may say: a size, a diagonal rule, wall costs and so on.
  static absl::StatusOr<MeshView> Create(SnapshotPtr snapshot, const Profile& profile);
  // Whether Create would have to go through the polygons now.
  static bool TakesWork(const MapSnapshot& snapshot, const Profile& profile);

  const SnapshotPtr& snapshot() const { return snapshot_; }
  const Profile& profile() const { return profile_; }
  const MeshContent& content() const { return *snapshot_->mesh; }
  const WalkableMesh& mesh() const { return *mesh_; }

  // For each unit of length. Infinite if the terrain is not open.
  double CostOf(TerrainId terrain) const { return costs_[terrain]; }
  // These two speak of the open terrains that occur on the mesh.
  bool uniform() const { return uniform_; }
  double cheapest_cost() const { return cheapest_cost_; }

  const TerrainSet& open_terrains() const { return open_; }
  // False for an unused id.
  bool IsOpen(PolygonId polygon) const {
    return !mesh()[polygon].corners.empty() && open_[mesh()[polygon].terrain];
  }
  // The open polygon beyond a corner's edge, or kNoPolygon if the edge is a wall to this unit.
  PolygonId Across(const MeshCorner& corner) const {
    return open_[corner.across_terrain] ? corner.across : kNoPolygon;
  }

  // The open ground straight above or below, within `reach`, that is nearest in height.
  std::optional<MeshSpot> StandAt(Point3 position, double reach = kStandingReach) const;
  // Where the position stands, or else the nearest open point within the radius.
  std::optional<MeshSpot> Locate(Point3 position, double snap_radius = kDefaultSnapRadius) const;
  // A point from MeshContent::Anchor in this version, unless an obstacle covers it or it is not
  // open.
  std::optional<MeshSpot> StandOn(const MeshSpot& anchor) const;
  // The spot, and then the same point in each other open polygon that holds it on that storey: it
  // may be on an edge or a corner, even one where polygons touch without joining.
  MeshSpots SpotsAt(const MeshSpot& spot) const;

  // The links that the profile may take and whose ends are both open, in order of `from.polygon`.
  std::span<const MeshHop> hops() const;
  std::span<const MeshHop> HopsFrom(PolygonId polygon) const;
  bool has_links() const { return !hops().empty(); }

  // The same for two open polygons exactly if one can walk between them without links.
  std::uint32_t RegionOf(PolygonId polygon) const;
  // Whether a path leads from one open polygon to another. There may be no way back.
  bool Reaches(PolygonId from, PolygonId to) const;
  // The same for any of SpotsAt each.
  bool Reaches(const MeshSpot& from, const MeshSpot& to) const;
  // For many questions from one start: whether it leads to an open polygon. It must not outlive the
  // view.
  std::function<bool(PolygonId)> ReachedFrom(const MeshSpot& from) const;

  // Equal for two views of one content exactly when they allow the same terrains and kinds of link.
  const std::string& movement_key() const { return movement_key_; }
  // Likewise, when they also cost the same.
  std::string CostKey() const;

 private:
  MeshView() = default;

  static absl::StatusOr<MeshView> WithCosts(const MeshContent& content, const Profile& profile);

  SnapshotPtr snapshot_;
  const WalkableMesh* mesh_ = nullptr;
  Profile profile_;
  std::vector<double> costs_;  // By terrain.
  TerrainSet open_;
  bool uniform_ = true;
  double cheapest_cost_ = 1;
  std::string movement_key_;
  std::shared_ptr<const MeshConnections> connections_;
};

}  // namespace wayline::server
