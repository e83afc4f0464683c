#pragma once

#include "maps/formats/grid_map.h"
#include "maps/generate/generate.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// The map as the server would hold it, at version 1 and with a name and a uid of its own.
SnapshotPtr SnapshotOf(const maps::GridMap& map);

inline SnapshotPtr GeneratedSnapshot(const maps::GenerateOptions& options) {
  return SnapshotOf(maps::GenerateMap(options).value());
}

}  // namespace wayline::server
