#include "maps/formats/text/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

constexpr size_t kShortestNumbering = 5;  // 0, 1, 2, 3 may well be cells.

// Whether the fields are 0, 1, 2... or 1, 2, 3...
bool CountsUp(std::span<const std::string_view> fields) {
  const std::optional<double> first = fields.empty() ? std::nullopt : ParseField(fields[0]);
  if (!first || (*first != 0 && *first != 1)) return false;
  for (std::int64_t i = 0; i < std::ssize(fields); ++i) {
    if (ParseField(fields[i]) != *first + i) return false;
  }
  return true;
}

bool HasEmptyCorner(const Fields& row) { return row.size() > 1 && row[0].empty(); }

// Words rather than numbers. A row of the table with one bad cell is not a title.
bool IsTitle(const CsvTable& table, size_t y, size_t table_width) {
  const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || !absl::ascii_isascii(c); };
  if (std::ranges::none_of(table.rows[y].text, is_letter)) return false;
  const Fields fields = table.Row(y);
  const size_t numbers = CountNumbers(fields);
  return numbers == 0 || (numbers * 2 <= CountFilled(fields) && fields.size() != table_width);
}

Fields FirstColumn(const CsvTable& table, size_t from_row) {
  Fields column;
  for (size_t y = from_row; y < table.rows.size(); ++y) {
    const Fields fields = table.Row(y);
    column.push_back(fields.empty() ? "" : fields[0]);
  }
  return column;
}

size_t CountEmptyColumns(const CsvTable& table) {
  std::optional<size_t> fewest;
  for (size_t y = 0; y < table.rows.size() && fewest != 0; ++y) {
    const Fields fields = table.Row(y);
    const size_t empty =
        std::ranges::find_if_not(fields, &std::string_view::empty) - fields.begin();
    fewest = std::min(fewest.value_or(empty), empty);
  }
  return fewest.value_or(0);
}

// pandas and R number the rows, and name or number the columns after an empty corner. Gives the
// first row of cells if the table is like that. `top` is the first row that is no title.
std::optional<size_t> FirstNumberedRow(const CsvTable& table, size_t top) {
  const Fields fields = table.Row(top);
  const bool numbered_columns = HasEmptyCorner(fields) && CountsUp(std::span(fields).subspan(1));
  const bool named_columns = top > 0 && HasEmptyCorner(table.Row(top - 1));
  if (!numbered_columns && !named_columns) return std::nullopt;
  const size_t first = numbered_columns ? top + 1 : top;
  return CountsUp(FirstColumn(table, first)) ? std::optional(first) : std::nullopt;
}

// Without an empty corner, nothing tells numbering from cells.
absl::Status RefuseBareNumbering(const Source& source, const CsvTable& table, size_t top) {
  const auto is_numbering = [](const Fields& fields) {
    return fields.size() >= kShortestNumbering && CountsUp(fields);
  };
  const int line = table.rows[top].line;
  if (is_numbering(table.Row(top))) {
    return source.Refuse(line,
                         fmt::format("this row counts up like column headings; give --skip-rows {} "
                                     "to skip it, or --skip-rows {} to keep it",
                                     line, line - 1));
  }
  if (!is_numbering(FirstColumn(table, top))) return absl::OkStatus();
  return source.Refuse(line,
                       fmt::format("the first column counts up like row numbers; remove it, or "
                                   "give --skip-rows {} to keep it",
                                   line - 1));
}

}  // namespace

absl::StatusOr<CsvTable> LocateTable(const Source& source, std::span<const SymbolRow> rows) {
  // A title may use any punctuation, so the separator is taken from a row of numbers.
  const auto numbers = std::ranges::find_if(rows, IsNumberRow, &SymbolRow::text);
  const std::string_view model = numbers != rows.end() ? numbers->text : rows.back().text;
  CsvTable table{rows, SeparatorOf(model)};

  size_t top = 0;
  std::optional<size_t> numbered;
  if (!source.options().skip_rows) {
    const size_t width = SplitFields(model, table.separator).size();
    while (top + 1 < rows.size() && IsTitle(table, top, width)) ++top;
    numbered = FirstNumberedRow(table, top);
    if (!numbered) MAPS_RETURN_IF_ERROR(RefuseBareNumbering(source, table, top));
    top = numbered.value_or(top);
  }
  table.rows = rows.subspan(top);
  table.first_column = numbered ? 1 : CountEmptyColumns(table);
  if (numbered) table.notes = "; the first column is skipped as row numbers";
  if (top > 0) {
    table.notes += fmt::format("; the headings above line {} are skipped", rows[top].line);
  }
  return table;
}

}  // namespace wayline::maps
