#pragma once

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "maps/formats/mesh/mesh_draft.h"
#include "maps/formats/mesh/mesh_readers.h"

namespace wayline::maps {

// Adds to `draft` the ground on which a unit can stand in `level`, as Recast finds it. `level` is
// in the mesh's axes, and `terrains` holds one for each of its faces.
absl::Status Bake(const Source& source, const Model& level, std::span<const std::uint8_t> terrains,
                  MeshDraft& draft);

}  // namespace wayline::maps
