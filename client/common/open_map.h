// How the client programs opt into a map's features by themselves.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/common/flags.h"
#include "wayline/client.h"

namespace wayline::cli {

inline MapKind KindOf(const v1::MapInfo& map) {
  return IsMesh(map.layout()) ? MapKind::kMesh : MapKind::kGrid;
}

struct MapUse {
  std::uint64_t min_version = 0;
  // The command may outlast edits, so it needs the features that the map could gain as well.
  bool lasting = false;
  bool no_links = false;
};

// Never a feature that the map's server does not know.
Features FeaturesFor(const v1::MapInfo& map, MapUse use);

struct OpenedMap {
  Client client;  // With FeaturesFor the map.
  v1::MapInfo info;
};

absl::StatusOr<OpenedMap> OpenMap(const Client& client, std::string_view name, MapUse use = {});

// Whether an older server refused a request for a field that it does not know.
bool IsUnknownToServer(const absl::Status& status);

// Clears what a profile says of links if none will be taken, as an older server would refuse it.
void FitProfile(const Features& features, v1::Profile& profile);

}  // namespace wayline::cli
