#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "viewer/model/mesh/scene.h"
#include "viewer/model/raster.h"
#include "wayline/map_data.h"

namespace wayline::viewer {

// A map's cells and which of them have changed since they were drawn, or a mesh ready to draw.
class MapCopy {
 public:
  explicit MapCopy(MapData data) : data_(std::move(data)) {}
  explicit MapCopy(MeshData mesh);
  // This takes a while for a large map.
  static absl::StatusOr<MapCopy> FromSnapshot(const v1::WatchMapResponse& snapshot);

  // Of a mesh, only the info and the digest.
  const MapData& data() const { return data_; }
  // Both null for a grid.
  const MeshData* mesh() const { return mesh_ ? &*mesh_ : nullptr; }
  const std::shared_ptr<const MeshScene>& scene() const { return scene_; }
  const v1::MapInfo& info() const { return data_.info; }

  // An update that is not a snapshot.
  absl::Status Apply(const v1::WatchMapResponse& update);

  // While this stays the same, TakeChanges tells of every change. Otherwise draw all again.
  std::uint64_t revision() const { return revision_; }
  std::vector<Rect> TakeChanges() { return std::exchange(changes_, {}); }

 private:
  MapData data_;
  std::optional<MeshData> mesh_;
  std::shared_ptr<const MeshScene> scene_;
  std::uint64_t revision_ = NewRevision();
  std::vector<Rect> changes_;
};

}  // namespace wayline::viewer
