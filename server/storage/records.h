#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/change.h"
#include "server/storage/store.h"
#include "server/world/snapshot.h"

// The records that the store holds; docs/storage.md gives their bytes. Each is compressed and has a
// checksum, and decoding fails with kDataLoss unless it is whole.

namespace wayline::server {

struct MapLayout {
  int width = 0;
  int height = 0;
  Placement placement;
  std::vector<Terrain> legend;
};

// How a map differs from its image.
struct Checkpoint {
  std::vector<std::pair<int, CellTiles::Tile>> tiles;  // By number; without the obstacles.
  std::vector<Obstacle> obstacles;                     // In order of placing.
};

StoredImage EncodeImage(const MapContent& content);
absl::StatusOr<ContentPtr> DecodeImage(const StoredImage& image);
absl::StatusOr<MapLayout> DecodeLayout(std::string_view record);

std::string EncodeCheckpoint(const Checkpoint& checkpoint);
absl::StatusOr<Checkpoint> DecodeCheckpoint(std::string_view record);

std::string EncodeEdit(std::span<const Change> changes);
absl::StatusOr<std::vector<Change>> DecodeEdit(std::string_view record);

// Tells a retry from another edit under the same request id. The same in every release.
std::uint32_t Fingerprint(std::span<const Change> changes);

}  // namespace wayline::server
