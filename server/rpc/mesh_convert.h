#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/catalog/types.h"
#include "server/spaces/mesh/mesh_source.h"
#include "wayline/v1/meshes.pb.h"

// Between the types of meshes.proto and the catalog's, which checks their numbers.

namespace wayline::server {

absl::StatusOr<Change> MeshObstacleFromProto(const v1::MeshObstacle& obstacle);
absl::StatusOr<Change> MeshLinkFromProto(const v1::MeshLink& link);

void ToProto(const MeshLayout& layout, v1::MeshLayout& out);
void ToProto(const MeshObstacle& obstacle, v1::MeshObstacle& out);
void ToProto(const MeshLink& link, v1::MeshLink& out);

// Gives `take` the mesh in chunks of at most kResponseBytes, until it returns false. Returns
// whether it never did.
bool ForEachChunk(const MeshSource& source, absl::FunctionRef<bool(v1::MeshChunk)> take);

// Likewise for the obstacles or the links of a mesh, in order of name.
template <typename Item, typename Take>
bool ForEachItem(const NamedSet<Item>& items, Take take) {
  bool wanted = true;
  items.ForEach([&](const auto& item) { wanted = wanted && take(*item); });
  return wanted;
}

}  // namespace wayline::server
