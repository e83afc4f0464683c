// What `map put`, `map get` and `path --out` do with a mesh.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/cli/queries/path_drawing.h"
#include "client/common/flags.h"
#include "maps/formats/mesh/mesh_options.h"
#include "maps/formats/mesh/nav_mesh.h"
#include "wayline/client.h"

namespace wayline::cli {

void AddMeshReadFlags(Command& command, maps::MeshOptions& options);

absl::StatusOr<v1::MapInfo> UploadMesh(const Client& client, v1::PutMapHeader header,
                                       const maps::NavMesh& mesh);

// Writes an .obj, .json or .png file. Without a file it prints OBJ, or a JSON row.
absl::Status ExportMesh(const MeshData& data, const std::string& file, bool json);

absl::Status DrawOnMesh(const MeshData& data, const std::vector<DrawnTrip>& trips,
                        const std::string& file);

}  // namespace wayline::cli
