#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/mesh/nav_mesh.h"

namespace wayline::maps {

// Only JSON keeps everything. OBJ keeps the polygons, with their terrains as materials.
enum class MeshFormat { kObj, kJson };

// By extension: .obj or .json.
absl::StatusOr<MeshFormat> MeshFormatOf(const std::filesystem::path& path);

absl::StatusOr<std::string> EncodeMesh(const NavMesh& mesh, MeshFormat format);

// Writes in the format of the path's extension.
absl::Status WriteMeshFile(const NavMesh& mesh, const std::filesystem::path& path);

// A sentence on what `format` would drop from `mesh`, or "" if none.
std::string DescribeLoss(const NavMesh& mesh, MeshFormat format);

}  // namespace wayline::maps
