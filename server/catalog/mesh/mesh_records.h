#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/types.h"
#include "server/spaces/mesh/mesh_content.h"
#include "server/storage/store.h"

// A mesh is stored as it was uploaded, and joined again on each load. Errors are those of
// RecordReader.

namespace wayline::server {

MapLayout LayoutOf(const MeshContent& content);
absl::StatusOr<MapLayout> DecodeMeshLayout(std::string_view record);

// The polygons and the links. The content has no obstacles.
StoredBase EncodeMesh(const MeshContent& content);
absl::StatusOr<MeshPtr> DecodeMesh(const StoredBase& base);

// A checkpoint is the changes that turn the base into the map.
std::string EncodeMeshCheckpoint(std::span<const Change> changes);
absl::StatusOr<std::vector<Change>> DecodeMeshCheckpoint(std::string_view record);

}  // namespace wayline::server
