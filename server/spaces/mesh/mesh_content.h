#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/spaces/mesh/joined_mesh.h"
#include "server/world/derived_cache.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// A position this far above or below the ground stands on it.
inline constexpr double kStandingReach = 1;
inline constexpr double kDefaultSnapRadius = 2;

struct ObstacleFootprint;

// An obstacle, and what it takes from which polygons.
struct CuttingObstacle : MeshObstacle {
  std::shared_ptr<const ObstacleFootprint> footprint;

  std::size_t heap_bytes() const { return name.size(); }
  bool operator==(const CuttingObstacle& other) const { return MeshObstacle::operator==(other); }
};

// A link, and where its ends stand on the mesh without obstacles.
struct AnchoredLink : MeshLink {
  MeshSpot from_anchor;
  MeshSpot to_anchor;

  bool operator==(const AnchoredLink&) const = default;
};

using MeshObstacles = NamedSet<CuttingObstacle>;
using MeshLinks = NamedSet<AnchoredLink>;

// What a mesh holds at one moment, and what has been derived from that: for a mesh, what MapContent
// is for a grid. Immutable. An unedited fork shares its template's.
class MeshContent : public std::enable_shared_from_this<MeshContent> {
 public:
  // With no obstacles or links, and the first of a family.
  static absl::StatusOr<MeshPtr> Create(MeshSource source);

  // These two make the items of the sets. They refuse numbers out of range and an end off the mesh.
  absl::StatusOr<CuttingObstacle> Fit(const MeshObstacle& obstacle) const;
  absl::StatusOr<AnchoredLink> Fit(const MeshLink& link) const;
  // The next state. It cuts again only the polygons whose obstacles differ, is this content if
  // nothing differs, and keeps this ground if only obstacles do. It refuses obstacles that leave
  // too many pieces.
  absl::StatusOr<MeshPtr> With(const MeshObstacles& obstacles, const MeshLinks& links) const;
  // A new content that holds the same.
  MeshPtr Copy() const;

  const JoinedMesh& joined() const { return *joined_; }
  const MeshSource& source() const { return joined_->surface.source(); }
  const Legend& legend() const { return joined_->legend; }
  const WalkableMesh& walkable() const { return *walkable_; }
  const MeshObstacles& obstacles() const { return obstacles_; }
  const MeshLinks& links() const { return links_; }

  const DerivedCache& derived() const { return derived_; }
  // Shared by all the versions and forks that descend from one Create. It must hold none of them.
  const DerivedCache& family() const { return *family_; }
  // This content without its obstacles; itself if it has none.
  MeshPtr ground() const { return ground_ ? ground_ : shared_from_this(); }

  // These two take a polygon of walkable(). Its triangles may reach beyond it.
  double HeightAt(PolygonId polygon, Point2 point) const {
    return joined_->HeightAt(walkable()[polygon].whole, point);
  }
  template <typename Visit>
  void ForEachTriangle(PolygonId polygon, Visit visit) const {
    joined_->surface.ForEachTriangle(joined_->origins[walkable()[polygon].whole], visit);
  }

  // Calls `visit` with each polygon of walkable() that reaches into the box, and with some beside
  // it.
  template <typename Visit>
  void ForEachPolygonIn(const Box3& area, Visit visit) const {
    joined_->tree.ForEachIn(area, [&](PolygonId whole) { walkable_->ForEachPiece(whole, visit); });
  }

  // Where a position stands or snaps to on the mesh without obstacles, whatever the terrain. `what`
  // names it in the error if it is off the mesh.
  absl::StatusOr<MeshSpot> Anchor(Point3 position, std::string_view what) const;

 private:
  MeshContent() = default;

  std::shared_ptr<MeshContent> Next() const;

  std::shared_ptr<const JoinedMesh> joined_;
  std::shared_ptr<const WalkableMesh> walkable_;
  MeshObstacles obstacles_;
  MeshLinks links_;
  MeshPtr ground_;  // Null if this is its own.
  DerivedCache derived_;
  std::shared_ptr<const DerivedCache> family_;
};

}  // namespace wayline::server
