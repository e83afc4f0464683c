#include "server/spaces/mesh/mesh_content.h"

#include <fmt/core.h>

#include <utility>

#include "server/spaces/mesh/cutting/footprint.h"
#include "server/spaces/mesh/cutting/recut.h"
#include "server/spaces/mesh/locator.h"
#include "server/world/named_set_impl.h"

namespace wayline::server {

template class NamedSet<CuttingObstacle>;
template class NamedSet<AnchoredLink>;

absl::StatusOr<MeshPtr> MeshContent::Create(MeshSource source) {
  absl::StatusOr<std::shared_ptr<const JoinedMesh>> joined = JoinedMesh::Create(std::move(source));
  if (!joined.ok()) return joined.status();
  std::shared_ptr<MeshContent> first(new MeshContent());
  first->joined_ = *std::move(joined);
  first->walkable_ = first->joined_->uncut;
  first->family_ = std::make_shared<const DerivedCache>();
  return first;
}

absl::StatusOr<MeshSpot> MeshContent::Anchor(Point3 position, std::string_view what) const {
  if (absl::Status status = CheckPoint(position, what); !status.ok()) return status;
  const TerrainSet all = TerrainSet().set();
  const std::optional<MeshSpot> spot =
      Locator{*joined_, *joined_->uncut, all}.Locate(position, kDefaultSnapRadius);
  if (spot) return *spot;
  return absl::InvalidArgumentError(fmt::format("{} is at {}, which is more than {} from the mesh",
                                                what, DescribePoint(position), kDefaultSnapRadius));
}

absl::StatusOr<CuttingObstacle> MeshContent::Fit(const MeshObstacle& obstacle) const {
  absl::StatusOr<std::shared_ptr<const ObstacleFootprint>> footprint =
      ObstacleFootprint::Of(obstacle, *joined_);
  if (!footprint.ok()) return footprint.status();
  return CuttingObstacle{obstacle, *std::move(footprint)};
}

absl::StatusOr<AnchoredLink> MeshContent::Fit(const MeshLink& link) const {
  const absl::StatusOr<MeshSpot> from =
      Anchor(link.from, fmt::format("the start of the link '{}'", link.name));
  if (!from.ok()) return from.status();
  const absl::StatusOr<MeshSpot> to =
      Anchor(link.to, fmt::format("the end of the link '{}'", link.name));
  if (!to.ok()) return to.status();
  return AnchoredLink{link, *from, *to};
}

std::shared_ptr<MeshContent> MeshContent::Next() const {
  std::shared_ptr<MeshContent> next(new MeshContent());
  next->joined_ = joined_;
  next->walkable_ = walkable_;
  next->obstacles_ = obstacles_;
  next->links_ = links_;
  next->ground_ = ground_;
  next->family_ = family_;
  next->derived_.InheritFrom(derived_);
  return next;
}

MeshPtr MeshContent::Copy() const { return Next(); }

absl::StatusOr<MeshPtr> MeshContent::With(const MeshObstacles& obstacles,
                                          const MeshLinks& links) const {
  const bool same_obstacles = obstacles.ChangesSince(obstacles_).empty();
  const bool same_links = links.ChangesSince(links_).empty();
  if (same_obstacles && same_links) return shared_from_this();
  MeshPtr bare = ground();
  if (!same_links) {
    std::shared_ptr<MeshContent> relinked = bare->Next();
    relinked->links_ = links;
    bare = std::move(relinked);
  }
  if (obstacles.empty()) return bare;

  std::shared_ptr<MeshContent> next = Next();
  next->links_ = bare->links_;
  next->ground_ = std::move(bare);
  if (same_obstacles) return next;
  absl::StatusOr<std::shared_ptr<const WalkableMesh>> walkable = Recut(*this, obstacles);
  if (!walkable.ok()) return walkable.status();
  next->walkable_ = *std::move(walkable);
  next->obstacles_ = obstacles;
  return next;
}

}  // namespace wayline::server
