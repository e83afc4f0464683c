#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/mesh/box_tree.h"
#include "server/spaces/mesh/surface.h"
#include "server/spaces/mesh/walkable_mesh.h"

namespace wayline::server {

// An upload with its polygons joined: what no edit changes. Immutable, and shared by all versions
// and forks.
struct JoinedMesh {
  // Checks the source, and completes its legend as Legend::Create does.
  static absl::StatusOr<std::shared_ptr<const JoinedMesh>> Create(MeshSource source);

  double HeightAt(PolygonId whole, Point2 point) const {
    return surface.HeightAt(origins[whole], point);
  }

  Legend legend;
  Surface surface;
  Box3 bounds;  // Of the source's vertices.
  // Without obstacles. Every id is in use. Joining may have split a polygon of the source.
  std::shared_ptr<const WalkableMesh> uncut;
  std::vector<std::uint32_t> origins;  // For each of those polygons, the source's that it lies in.
  BoxTree tree;                        // Of those polygons, with the heights of their ground.
  std::vector<std::string> notes;      // What joining left out or had to decide.
};

}  // namespace wayline::server
