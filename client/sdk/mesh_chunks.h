// Between a Mesh and the chunks in which it travels.
#pragma once

#include <cstddef>
#include <functional>

#include "absl/status/statusor.h"
#include "wayline/mesh_data.h"

namespace wayline::internal {

// Fills in how much the mesh holds.
void CountMesh(const Mesh& mesh, v1::MeshLayout& layout);

// Gives `take` chunks of about `chunk_bytes`, until it returns false. Returns whether it took all.
bool SplitMesh(const Mesh& mesh, std::size_t chunk_bytes,
               const std::function<bool(v1::MeshChunk&)>& take);

// `whole` is the merger of the chunks. Refuses lists that disagree with each other or the layout.
absl::StatusOr<Mesh> JoinMesh(const v1::MeshChunk& whole, const v1::Layout& layout);

}  // namespace wayline::internal
