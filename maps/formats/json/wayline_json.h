#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/text/symbol_grid.h"

// The lossless format. Version 2 adds hexes, floors, links, obstacles, colours and meshes.
namespace wayline::maps {

absl::StatusOr<ImportedMap> ReadWaylineJson(const Source& source, const Json& root);

// As version 1, unless the map needs more.
std::string EncodeWaylineJson(const GridMap& map);

// What grids and meshes share. The legend gains "." and "#" if it lacks them.
absl::Status ReadJsonLegend(const Source& source, const Json& root, GridMap& map);
std::string JsonString(const std::string& text);
std::string TerrainEntry(const Terrain& terrain);
// Appends a key of the top object, unless it has no entries.
void AppendJsonList(std::string& text, std::string_view key,
                    const std::vector<std::string>& entries);

// An array of strings, which must outlive the result.
absl::StatusOr<std::vector<SymbolRow>> RowsOfText(const Source& source, const Json& rows);

}  // namespace wayline::maps
