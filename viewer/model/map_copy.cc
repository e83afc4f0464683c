#include "viewer/model/map_copy.h"

namespace wayline::viewer {
namespace {

template <typename Data>
absl::StatusOr<MapCopy> Unpack(const v1::WatchMapResponse& snapshot) {
  Data data;
  if (absl::Status status = data.Apply(snapshot); !status.ok()) return status;
  return MapCopy(std::move(data));
}

}  // namespace

MapCopy::MapCopy(MeshData mesh)
    : data_{.info = mesh.info, .digest = mesh.digest},
      mesh_(std::move(mesh)),
      scene_(std::make_shared<const MeshScene>(*mesh_->mesh)) {}

absl::StatusOr<MapCopy> MapCopy::FromSnapshot(const v1::WatchMapResponse& snapshot) {
  return IsMesh(snapshot.snapshot().layout()) ? Unpack<MeshData>(snapshot)
                                              : Unpack<MapData>(snapshot);
}

absl::Status MapCopy::Apply(const v1::WatchMapResponse& update) {
  if (mesh_) {
    absl::Status status = mesh_->Apply(update);
    data_ = {.info = mesh_->info, .digest = mesh_->digest};
    return status;
  }
  // Nobody takes the changes of a map that is not on show.
  constexpr std::size_t kMaxChanges = 4096;
  if (absl::Status status = data_.Apply(update); !status.ok()) return status;
  for (const v1::Patch& patch : update.patches()) changes_.push_back(ToRect(patch.rect()));
  if (changes_.size() > kMaxChanges) {
    changes_.clear();
    revision_ = NewRevision();
  }
  return absl::OkStatus();
}

}  // namespace wayline::viewer
