#pragma once

#include <tiny_gltf.h>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// Loads a .gltf or .glb file with its buffers, and without its images and animations. Refuses what
// changes geometry in a way that is not read. The numbers by which its parts refer to each other
// are not checked.
absl::StatusOr<tinygltf::Model> LoadGltfDocument(const Source& source);

}  // namespace wayline::maps
