#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "server/rpc/paging.h"
#include "wayline/v1/maps.pb.h"

// Between the types of maps.proto and the catalog's.

namespace wayline::server {

Lifetime FromProto(const v1::Lifetime& lifetime);
Placement FromProto(const v1::Placement& placement);
Topology TopologyOf(const v1::Layout& layout);
// Unchecked.
Floors FloorsOf(const v1::Layout& layout);
absl::StatusOr<Legend> LegendOf(const v1::Layout& layout);
absl::StatusOr<Edit> FromProto(const v1::EditMapRequest& request);
absl::Status AppendFromProto(const v1::Furnishings& furnishings, std::vector<Change>& changes);

// The catalog tells the state of the index.
void ToProto(const MapInfo& info, const Catalog& catalog, v1::MapInfo& out);
void ToProto(const Obstacle& obstacle, v1::Obstacle& out);
void ToProto(const PlacedLink& link, v1::Link& out);

// Bands of whole rows that cover each floor in turn from the top, each within kResponseBytes.
std::vector<FloorRect> ChunksOf(const Floors& floors);

// Gives `visit` each link in order of name, until it returns false. Returns whether it never did.
bool ForEachLink(const MapBody& body, absl::FunctionRef<bool(const PlacedLink&)> visit);

}  // namespace wayline::server
