#pragma once

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "server/spaces/mesh/mesh_content.h"

namespace wayline::server {

// How many more polygons a mesh may have with its obstacles than without.
inline constexpr std::size_t kMaxExtraPieces = std::size_t{1} << 20;

// The ground of `before` with other obstacles. It takes time only for the polygons whose obstacles
// differ, and for their neighbours. The pieces, and whether they pass the limits, depend only on
// the obstacles and not on `before`.
absl::StatusOr<std::shared_ptr<const WalkableMesh>> Recut(const MeshContent& before,
                                                          const MeshObstacles& obstacles);

}  // namespace wayline::server
