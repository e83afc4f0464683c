#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/text/symbol_grid.h"

// The lossless format. Version 2 adds hexes, floors, links and obstacles.
namespace wayline::maps {

absl::StatusOr<ImportedMap> ReadWaylineJson(const Source& source, const Json& root);

// As version 1, unless the map needs more.
std::string EncodeWaylineJson(const GridMap& map);

// An array of strings, which must outlive the result.
absl::StatusOr<std::vector<SymbolRow>> RowsOfText(const Source& source, const Json& rows);

}  // namespace wayline::maps
