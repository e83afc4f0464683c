#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/mesh/joined_mesh.h"
#include "server/spaces/mesh/outline.h"

namespace wayline::server {

// The ground that one obstacle removes: what is inside it, and what slopes away from there to at
// most kStandingReach beneath it, so that no unit walks under the edge of a crate on a hill.
struct ObstacleFootprint {
  // What it takes from one polygon of the mesh without obstacles.
  struct Bite {
    PolygonId polygon = kNoPolygon;
    // Further sides, where a slope leaves the obstacle's heights. Mostly none.
    std::vector<HalfPlane> limits;
  };

  // Refuses a shape without width, or with numbers out of range.
  static absl::StatusOr<std::shared_ptr<const ObstacleFootprint>> Of(const MeshObstacle& obstacle,
                                                                     const JoinedMesh& mesh);

  // A cylinder is the prism of 16 sides around it.
  std::vector<HalfPlane> sides;
  Box3 bounds;              // At every height.
  std::vector<Bite> bites;  // In order of polygon.
};

}  // namespace wayline::server
