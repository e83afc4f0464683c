#pragma once

#include <optional>

#include "server/spaces/mesh/joined_mesh.h"

namespace wayline::server {

// Finds positions on the ground that has some of the terrains. MeshView says what each call means.
struct Locator {
  // Calls `visit` with each MeshSpot straight above or below, within `reach`.
  template <typename Visit>
  void ForEachSpotAt(Point3 position, double reach, Visit visit) const {
    const Point2 at = FromAbove(position);
    joined.tree.ForEachIn(Grown({position, position}, 0, reach), [&](PolygonId whole) {
      mesh.ForEachPiece(whole, [&](PolygonId id) {
        if (!open[mesh[id].terrain] || !mesh[id].Contains(at)) return;
        const double y = joined.HeightAt(whole, at);
        if (std::abs(y - position.y) <= reach + kMeshEpsilon) visit(MeshSpot{AtHeight(at, y), id});
      });
    });
  }

  std::optional<MeshSpot> StandAt(Point3 position, double reach) const;
  std::optional<MeshSpot> Locate(Point3 position, double snap_radius) const;

  const JoinedMesh& joined;
  const WalkableMesh& mesh;
  const TerrainSet& open;
};

}  // namespace wayline::server
