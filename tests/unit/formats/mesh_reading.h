#pragma once

#include <cmath>

#include "maps/formats/files.h"
#include "maps/formats/mesh/convex.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {

inline std::string FixtureBytes(std::string_view path) {
  return ReadWholeFile(Fixture(path)).value();
}

inline absl::StatusOr<ImportedMesh> MeshFrom(std::string_view bytes,
                                             const MeshOptions& options = {}) {
  return ReadMesh(bytes, "m", {.mesh = options});
}

inline std::string Replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

// Seen from above. Every triangle of a polygon's fan counts as positive, so a polygon that is not
// convex comes out too large. `terrain` is a name; without one all polygons count.
inline double AreaOf(const NavMesh& mesh, std::optional<std::string> terrain = {}) {
  double area = 0;
  for (const auto& [corners, id, detail] : mesh.polygons) {
    if (terrain && mesh.legend[id].name != *terrain) continue;
    for (size_t i = 2; i < corners.size(); ++i) {
      area += std::abs(Turn(mesh.vertices[corners[0]], mesh.vertices[corners[i - 1]],
                            mesh.vertices[corners[i]])) /
              2;
    }
  }
  return area;
}

}  // namespace wayline::maps
