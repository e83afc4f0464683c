#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "server/algorithms/explain/explain.h"
#include "server/algorithms/mesh/mesh_paths.h"
#include "server/spaces/mesh/mesh_queries.h"

// What only a mesh can be asked. Meanings are in proto/wayline/v1/queries.proto. Positions have
// passed CheckPoint.

namespace wayline::server {

struct MeshNearestQuery {
  Point3 position;
};

struct MeshHeightQuery {
  Point3 position;
};

struct MeshRandomPointQuery {
  Point3 start;
  double radius = 0;
  std::uint64_t seed = 0;
};

struct MeshRaycastQuery {
  Point3 from;
  Point3 to;
};

struct MeshReachableQuery {
  Point3 start;
  Point3 goal;
};

using MeshQuestion = std::variant<MeshPathQuery, MeshNearestQuery, MeshHeightQuery,
                                  MeshRandomPointQuery, MeshRaycastQuery, MeshReachableQuery,
                                  MeshValidateQuery, MeshMatrixQuery, Why<MeshPathQuery>>;

struct MeshPointAnswer {
  std::optional<Point3> point;  // Empty if the position is blocked.
  TerrainId terrain = 0;
};

struct MeshRaycastAnswer {
  std::optional<MeshRay> ray;  // Likewise.
};

}  // namespace wayline::server
