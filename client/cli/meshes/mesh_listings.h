// A mesh's obstacles, links and changes, as JSON and for people.
#pragma once

#include <string>

#include "client/common/json.h"
#include "wayline/client.h"

namespace wayline::cli {

absl::Status ListMeshObstacles(const Client& client, const std::string& map, bool json);
absl::Status ListMeshLinks(const Client& client, const std::string& map, bool json);

Json MeshUpdateJson(const v1::WatchMapResponse& update);
// What follows "version N:".
std::string DescribeMeshChanges(const v1::WatchMapResponse& update);

}  // namespace wayline::cli
