#pragma once

#include "absl/status/status.h"
#include "server/runtime/batch.h"
#include "server/spaces/map_view.h"

// A query is read before its map is known. This puts its places on that map's sheet.

namespace wayline::server {

// kUnimplemented if a client with these features would misread the map.
absl::Status CheckFeatures(const Features& features, const MapSnapshot& map);

// Refuses a floor that the map lacks, and a cell too far off a map of floors or hexes.
absl::Status CheckPlaces(const NamedPlaces& named, const MapView& view);

// A cell as it was read and checked, on a sheet of several floors or loose (places.h).
Cell OnSheet(const Floors& floors, Cell as_read);
// The same for each cell of a query. On a map of one floor a query is fit as it is.
Query OnSheet(const Floors& floors, Query query);

}  // namespace wayline::server
