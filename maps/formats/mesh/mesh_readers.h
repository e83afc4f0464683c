#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/mesh/convex.h"
#include "maps/formats/source.h"

namespace wayline::maps {

inline constexpr size_t kMaxModelCorners = 30'000'000;

// The faces of an OBJ or glTF file, in the file's axes. Every vertex is valid, and every corner
// is a position in `vertices`.
struct Model {
  struct Face {
    std::uint32_t first = 0;  // In `corners`.
    std::uint32_t size = 0;
    int material = -1;  // In `materials`, or -1 for none.
  };

  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;
  std::vector<Face> faces;
  std::vector<std::string> materials;
  std::int64_t lines_and_points = 0;  // Which were left out.
};

Outline OutlineOf(const Model& model, Model::Face face);

bool LooksLikeObj(std::string_view text);
absl::StatusOr<Model> ReadObj(const Source& source);

bool LooksLikeGlb(std::string_view bytes);
bool LooksLikeGltf(std::string_view text);
absl::StatusOr<Model> ReadGltf(const Source& source);  // Either kind.

// What RecastDemo and DotRecast save, also the kinds that ReadTileSet only refuses.
bool LooksLikeTileSet(std::string_view bytes);
absl::StatusOr<ImportedMesh> ReadTileSet(const Source& source);

bool LooksLikeMeshJson(std::string_view text);
absl::StatusOr<ImportedMesh> ReadMeshJson(const Source& source);

// Whether the file is in any of these formats, and the mesh that it holds, with all options
// applied.
bool LooksLikeMesh(std::string_view bytes);
absl::StatusOr<ImportedMesh> ReadMeshByContent(Source& source);

// Refuses the options for OBJ, glTF and tile sets, for a file of this format.
absl::Status RefuseMeshOptions(const Source& source, std::string_view format);

}  // namespace wayline::maps
