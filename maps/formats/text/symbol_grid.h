#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"

// The formats with one character a cell.
namespace wayline::maps {

struct SymbolRow {
  std::string_view text;
  int line = 0;  // For messages; 0 if it has none.
};

bool LooksLikeMovingAi(std::string_view text);
absl::StatusOr<ImportedMap> ReadMovingAi(const Source& source);

absl::StatusOr<ImportedMap> ReadTextGrid(const Source& source);

// Rows from inside another format, by a text grid's rule. Every character is a cell.
absl::StatusOr<ImportedMap> ReadSymbolRows(const Source& source, std::span<const SymbolRow> rows,
                                           std::string_view format);

// Sets the cells of `map` from rows of its width, by its legend. A symbol that the legend lacks is
// refused or, by `add_symbols`, appended at cost 1.
absl::Status FillCells(const Source& source, std::span<const SymbolRow> rows, bool add_symbols,
                       GridMap& map);

// Spells each cell of a floor as `spell` spells its terrain, with `between` between the rows.
std::string JoinRows(const GridMap& map, int floor, std::string (*spell)(const Terrain&),
                     std::string_view between);

}  // namespace wayline::maps
