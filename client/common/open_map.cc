#include "client/common/open_map.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {

Features FeaturesFor(const v1::MapInfo& map, MapUse use) {
  Features features = use.lasting ? FeaturesKnownTo(map) : FeaturesNeededBy(map);
  // No edit turns a grid into a mesh, and a server need not know of meshes to serve grids.
  if (!IsMesh(map.layout())) std::erase(features, v1::FEATURE_MESHES);
  if (use.no_links) std::erase(features, v1::FEATURE_LINKS);
  return features;
}

absl::StatusOr<OpenedMap> OpenMap(const Client& client, std::string_view name, MapUse use) {
  MAPS_ASSIGN_OR_RETURN(v1::MapInfo info, client.GetMap(name, use.min_version));
  return OpenedMap{client.WithFeatures(FeaturesFor(info, use)), std::move(info)};
}

bool IsUnknownToServer(const absl::Status& status) {
  // Release 1 has no code of its own for this.
  return absl::IsInvalidArgument(status) &&
         absl::StartsWith(status.message(), "this server does not know");
}

void FitProfile(const Features& features, v1::Profile& profile) {
  if (std::ranges::count(features, v1::FEATURE_LINKS) == 0) profile.clear_without_link_kinds();
}

}  // namespace wayline::cli
