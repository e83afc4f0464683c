#pragma once

#include <cstddef>

#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "wayline/v1/maps.pb.h"

// Between the types of maps.proto and the catalog's.

namespace wayline::server {

// What one response may carry, well under gRPC's default limit of 4 MiB.
inline constexpr std::size_t kMapChunkBytes = std::size_t{1} << 20;

Lifetime FromProto(const v1::Lifetime& lifetime);
Placement FromProto(const v1::Placement& placement);
absl::StatusOr<Legend> LegendOf(const v1::Layout& layout);
absl::StatusOr<Edit> FromProto(const v1::EditMapRequest& request);

// The catalog tells the state of the index.
void ToProto(const MapInfo& info, const Catalog& catalog, v1::MapInfo& out);
void ToProto(const Obstacle& obstacle, v1::Obstacle& out);

// Bands of whole rows that cover the map from the top, each within kMapChunkBytes.
std::vector<Rect> ChunksOf(const CellTiles& cells);

}  // namespace wayline::server
