#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/types.h"
#include "server/storage/change.h"
#include "server/storage/store.h"
#include "server/world/snapshot.h"

// The records of a grid's base and checkpoint; docs/storage.md gives their bytes. Each has the
// earliest format that can hold it. Errors are those of RecordReader.

namespace wayline::server {

// How a grid differs from its base.
struct GridCheckpoint {
  std::vector<std::pair<int, CellTiles::Tile>> tiles;  // By number; without the obstacles.
  std::vector<Obstacle> obstacles;                     // In order of placing.
  std::vector<RemoveLink> removed_links;
  std::vector<PlacedLink> placed_links;
};

MapLayout LayoutOf(const MapContent& content);

StoredBase EncodeGrid(const MapContent& content);
absl::StatusOr<ContentPtr> DecodeGrid(const StoredBase& base);
absl::StatusOr<MapLayout> DecodeGridLayout(std::string_view record);

std::string EncodeGridCheckpoint(const GridCheckpoint& checkpoint);
absl::StatusOr<GridCheckpoint> DecodeGridCheckpoint(std::string_view record);

}  // namespace wayline::server
