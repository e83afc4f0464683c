#include "wayline/mesh_data.h"

#include <utility>

#include "client/sdk/mesh_chunks.h"

namespace wayline {

absl::Status MeshData::Apply(const v1::WatchMapResponse& update) {
  if (update.has_snapshot()) {
    if (!IsMesh(update.snapshot().layout())) {
      return absl::InvalidArgumentError("this update is of a grid, which MapData takes");
    }
    absl::StatusOr<Mesh> sent = internal::JoinMesh(update.mesh(), update.snapshot().layout());
    if (!sent.ok()) return sent.status();
    info = update.snapshot();
    mesh = std::make_shared<const Mesh>(*std::move(sent));
    obstacles.clear();
    links.clear();
  } else if (update.uid() != info.uid()) {
    return absl::FailedPreconditionError("this update is for another map than the one held");
  }
  for (const std::string& name : update.removed_mesh_obstacles()) obstacles.erase(name);
  for (const v1::MeshObstacle& obstacle : update.placed_mesh_obstacles()) {
    obstacles[obstacle.name()] = obstacle;
  }
  for (const std::string& name : update.removed_links()) links.erase(name);
  for (const v1::MeshLink& link : update.placed_mesh_links()) links[link.name()] = link;
  if (!update.removed_links().empty() || !update.placed_mesh_links().empty()) {
    info.set_links(links.size());
  }
  info.set_uid(update.uid());
  info.set_version(update.version());
  digest = update.digest();
  return absl::OkStatus();
}

v1::Furnishings MeshData::Furnishings() const {
  v1::Furnishings furnishings;
  for (const auto& [name, obstacle] : obstacles) *furnishings.add_mesh_obstacles() = obstacle;
  for (const auto& [name, link] : links) *furnishings.add_mesh_links() = link;
  return furnishings;
}

}  // namespace wayline
