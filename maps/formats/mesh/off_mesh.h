#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "maps/formats/mesh/mesh_draft.h"

namespace wayline::maps {

// Detour's link. Its ends need only be within `radius` of the mesh.
struct OffMeshConnection {
  std::array<Vec3, 2> ends;
  double radius = 0;
  bool two_way = false;
  int area = 0;
  std::uint32_t user_id = 0;
};

// Moves the ends onto the draft's polygons, and makes links that cost their length. Leaves out,
// with a note, those that Detour would leave unconnected.
void AddAsLinks(std::span<const OffMeshConnection> connections, MeshDraft& draft);

}  // namespace wayline::maps
