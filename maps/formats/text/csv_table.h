#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"
#include "maps/formats/text/csv_fields.h"
#include "maps/formats/text/symbol_grid.h"

namespace wayline::maps {

// Where the numbers lie in a CSV file, which may have more around them:
//
//     Level 3          a title
//      ,0,1,2          headings, after an empty corner
//     0,1,1,0          a row's number, and then its cells
//     1,0,0,0
struct CsvTable {
  std::span<const SymbolRow> rows;
  char separator = ',';
  size_t first_column = 0;
  std::string notes;  // On what was skipped.

  Fields Row(size_t y) const { return SplitFields(rows[y].text, separator); }
};

// `rows` are the file's lines that are not blank; there is at least one. Refuses a row or column
// that could be either numbering or cells. With --skip-rows only empty columns are skipped.
absl::StatusOr<CsvTable> LocateTable(const Source& source, std::span<const SymbolRow> rows);

}  // namespace wayline::maps
