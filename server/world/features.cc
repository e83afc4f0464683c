#include "server/world/features.h"

#include <fmt/core.h>

namespace wayline::server {

absl::Status Features::Check(std::string_view map, Topology topology, int floor_count) const {
  const auto refuse = [&](std::string_view what, std::string_view feature) {
    return absl::UnimplementedError(fmt::format(
        "the map '{}' has {}, and the request does not list {}; list it, or use a newer client",
        map, what, feature));
  };
  if (IsHex(topology) && !hexes) return refuse("hexes", "FEATURE_HEXES");
  if (topology == Topology::kMesh && !meshes) return refuse("a mesh", "FEATURE_MESHES");
  if (floor_count > 1 && !floors) return refuse("several floors", "FEATURE_FLOORS");
  return absl::OkStatus();
}

}  // namespace wayline::server
