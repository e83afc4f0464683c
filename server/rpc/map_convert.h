#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "server/rpc/paging.h"
#include "wayline/v1/maps.pb.h"

// Between the types of maps.proto and the catalog's.

namespace wayline::server {

Lifetime FromProto(const v1::Lifetime& lifetime);
Placement FromProto(const v1::Placement& placement);
absl::StatusOr<Legend> LegendOf(const v1::Layout& layout);
absl::StatusOr<Edit> FromProto(const v1::EditMapRequest& request);

// The catalog tells the state of the index.
void ToProto(const MapInfo& info, const Catalog& catalog, v1::MapInfo& out);
void ToProto(const Obstacle& obstacle, v1::Obstacle& out);

// Bands of whole rows that cover the map from the top, each within kResponseBytes.
std::vector<Rect> ChunksOf(const CellTiles& cells);

}  // namespace wayline::server
