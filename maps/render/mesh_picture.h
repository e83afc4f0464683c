#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/mesh/nav_mesh.h"
#include "maps/render/picture.h"

namespace wayline::maps {

struct MeshMarker {
  Vec3 position;
  Color color = kStartColor;
  Marker::Shape shape = Marker::Shape::kDisc;
};

// As Overlay, for a mesh.
struct MeshOverlay {
  std::vector<std::vector<Vec3>> paths;
  std::vector<MeshMarker> markers;
  std::vector<std::pair<Vec3, Vec3>> jumps;
};

// A PNG of about 1,024 pixels, seen from above with x to the right and z down. Higher ground is
// lighter, and what lies under it shows through.
absl::StatusOr<std::string> EncodePicture(const NavMesh& mesh, const MeshOverlay& overlay);

// The same into a file, whose name must end in .png.
absl::Status WritePicture(const NavMesh& mesh, const MeshOverlay& overlay,
                          const std::filesystem::path& path);

}  // namespace wayline::maps
