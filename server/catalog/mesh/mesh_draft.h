#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "server/catalog/map_body.h"
#include "server/spaces/mesh/mesh_content.h"

namespace wayline::server {

// Of one mesh: the polygons under each of its obstacles, added up.
inline constexpr std::size_t kMaxCoveredPolygons = std::size_t{1} << 21;

// The next state of a mesh, while changes are made to it. The ground is cut once, at the end. After
// an error it must be discarded.
class MeshDraft {
 public:
  MeshDraft(const MeshContent& before, IfMissing if_missing);

  // Refuses an unknown obstacle or link, a bad shape, an end off the mesh, and what speaks of
  // cells.
  absl::Status Apply(std::span<const Change> changes);

  // These two as in EditedBody, of all the changes so far.
  const std::vector<std::size_t>& ignored() const { return ignored_; }
  double replay_work() const { return replay_work_; }

  absl::StatusOr<MeshPtr> Finish() &&;

 private:
  static absl::Status ApplyOne(const Paint& paint);
  static absl::Status ApplyOne(const Obstacle& obstacle);
  static absl::Status ApplyOne(const PlacedLink& link);
  absl::Status ApplyOne(const MeshObstacle& obstacle);
  absl::Status ApplyOne(const RemoveObstacle& removal);
  absl::Status ApplyOne(const MeshLink& link);
  absl::Status ApplyOne(const RemoveLink& removal);

  // Notes how many polygons the obstacle of that name now covers.
  void Cover(const std::string& name, std::size_t polygons);
  absl::Status NoteMissing(std::string_view what, std::string_view name);

  const MeshContent& before_;
  const IfMissing if_missing_;
  MeshObstacles::Editor obstacles_;
  MeshLinks::Editor links_;

  std::size_t applied_ = 0;
  std::vector<std::size_t> ignored_;
  double replay_work_ = 0;
  std::size_t covered_ = 0;
  absl::flat_hash_map<std::string, std::size_t> covered_by_name_;  // Only of those changed.
};

}  // namespace wayline::server
