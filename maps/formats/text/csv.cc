// Tables of numbers, or of single symbols, as spreadsheets and scripts save them.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/csv_table.h"
#include "maps/formats/text/number_grid.h"

namespace wayline::maps {
namespace {

constexpr size_t kSampleLines = 20;  // Enough to tell the format and the separator.

// Up to `limit` lines after the first `skipped`, without those that hold only separators.
std::vector<SymbolRow> FilledLines(std::string_view text, int skipped, size_t limit) {
  std::vector<SymbolRow> rows;
  LineReader lines(text);
  for (auto line = lines.Next(); line && rows.size() < limit; line = lines.Next()) {
    if (lines.number() > skipped && !TrimEnd(*line, " \t,;|\"").empty()) {
      rows.push_back({*line, lines.number()});
    }
  }
  return rows;
}

// U+FF10 to U+FF19: a number typed in the wrong input mode, which must not pass for a symbol.
bool IsFullWidthDigit(std::string_view field) { return field >= "\uFF10" && field <= "\uFF19"; }

// Like "A,B,C": single letters, none of them twice.
bool AreColumnLetters(const Fields& fields) {
  const auto is_letter = [](auto field) {
    return IsSymbol(field) && absl::ascii_isalpha(field[0]);
  };
  return std::ranges::all_of(fields, is_letter) &&
         std::set(fields.begin(), fields.end()).size() == fields.size();
}

// Like "#,.,#": single characters with one separator between them, and not just numbers under
// column letters.
bool IsSymbolTable(std::span<const SymbolRow> rows) {
  if (rows.size() < 2) return false;
  const char separator = SeparatorOf(rows[0].text);
  if (separator == kBlanks || separator == '|') return false;  // Text grids draw with these.
  bool has_symbols = false;
  for (size_t y = 0; y < rows.size(); ++y) {
    const Fields fields = SplitFields(rows[y].text, separator);
    if (fields.size() < 3 || !std::ranges::all_of(fields, IsSymbol)) return false;
    if (std::ranges::any_of(fields, IsFullWidthDigit)) return false;
    if (y == 0 && AreColumnLetters(fields)) continue;
    has_symbols |= CountNumbers(fields) < fields.size();
  }
  return has_symbols;
}

absl::StatusOr<ImportedMap> ReadSymbolTable(const Source& source, std::vector<SymbolRow> rows) {
  constexpr std::string_view kFormat = "CSV of symbols";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {Option::kSkipRows}));
  const char separator = SeparatorOf(rows[0].text);
  std::vector<std::string> texts(rows.size());
  for (size_t y = 0; y < rows.size(); ++y) {
    texts[y] = fmt::format("{}", fmt::join(SplitFields(rows[y].text, separator), ""));
    rows[y].text = texts[y];
  }
  return ReadSymbolRows(source, rows, kFormat);
}

// Where commas mark decimals, points mark thousands, so 1.200 may be either. Only the whole table
// shows which kind of file it is.
class DecimalMarks {
 public:
  void See(std::string_view field, int line, size_t column) {
    if (CouldBeThousands(field, '.')) {
      if (!doubtful_) doubtful_ = {field, line, column};
    } else if (field.find(',') != std::string_view::npos) {
      has_decimal_comma_ = true;
    } else if (field.find('.') != std::string_view::npos) {
      has_decimal_point_ = true;
    } else {
      has_whole_number_ = true;
    }
  }

  absl::Status Check(const Source& source, char separator) const {
    if (!doubtful_) return absl::OkStatus();
    // Semicolons hint at decimal commas, and whoever writes 1 as "1" writes 1.2 as "1.2".
    const bool padded = has_whole_number_ && doubtful_->text.ends_with('0');
    if (!has_decimal_comma_ && !(separator == ';' && padded && !has_decimal_point_)) {
      return absl::OkStatus();
    }
    std::string whole(doubtful_->text);
    std::erase(whole, '.');
    return source.Refuse(
        doubtful_->line,
        fmt::format("column {} is {}, but in a table with {} that could be {} or {}; save it "
                    "without thousands marks, and with one kind of decimal mark",
                    doubtful_->column, Quoted(doubtful_->text),
                    has_decimal_comma_ ? "decimal commas" : "semicolons",
                    ParseNumber(doubtful_->text).value_or(0), whole));
  }

 private:
  struct Doubtful {
    std::string_view text;
    int line = 0;
    size_t column = 0;  // From 1.
  };

  std::optional<Doubtful> doubtful_;  // The first.
  bool has_decimal_comma_ = false;
  bool has_decimal_point_ = false;
  bool has_whole_number_ = false;
};

absl::StatusOr<ImportedMap> ReadNumbers(const Source& source, const CsvTable& table) {
  const int first_line = table.rows[0].line;
  const size_t columns = table.Row(0).size();
  const size_t width = columns - std::min(table.first_column, columns);
  MAPS_RETURN_IF_ERROR(source.CheckSize(width, std::ssize(table.rows), first_line));
  NumberGrid grid(source, width, table.rows.size());
  DecimalMarks marks;
  for (size_t y = 0; y < table.rows.size(); ++y) {
    const Fields fields = table.Row(y);
    const int line = table.rows[y].line;
    if (fields.size() != columns) {
      return source.Refuse(
          line,
          fmt::format("this row ends at column {}, but line {} at column {}{}", fields.size(),
                      first_line, columns, y == 1 ? "; if that is a title, give --skip-rows" : ""));
    }
    for (size_t x = table.first_column; x < columns; ++x) {
      const std::optional<double> number = ParseField(fields[x]);
      if (!number) {
        return source.Refuse(line, fmt::format("column {} is {}, but must be a plain number", x + 1,
                                               fields[x].empty() ? "empty" : Quoted(fields[x])));
      }
      marks.See(fields[x], line, x + 1);
      MAPS_RETURN_IF_ERROR(grid.Append(*number, line));
    }
  }
  MAPS_RETURN_IF_ERROR(marks.Check(source, table.separator));
  MAPS_ASSIGN_OR_RETURN(ImportedMap imported, std::move(grid).Finish("CSV"));
  imported.rule += table.notes;
  return imported;
}

}  // namespace

bool LooksLikeCsv(std::string_view text, int skipped_lines) {
  const std::vector<SymbolRow> sample = FilledLines(text, skipped_lines, kSampleLines);
  if (IsSymbolTable(sample)) return true;
  const size_t number_rows = std::ranges::count_if(sample, IsNumberRow, &SymbolRow::text);
  if (number_rows == 0) return false;
  if (number_rows == sample.size()) return true;

  const auto has_only_blanks = [](const SymbolRow& row) {
    return SeparatorOf(row.text) == kBlanks;
  };
  const bool heading_over_numbers = number_rows + 1 == sample.size() && !has_only_blanks(sample[0]);
  if (heading_over_numbers) return true;

  // "1  1" between two lines of "1111" is a text grid, and so is all else with even lines.
  const bool even_lines = std::ranges::all_of(sample, [&](const SymbolRow& row) {
    return TrimEnd(row.text).size() == TrimEnd(sample[0].text).size();
  });
  if (even_lines) return false;
  return !std::ranges::all_of(sample, has_only_blanks) || IsNumberRow(sample.back().text);
}

absl::StatusOr<ImportedMap> ReadCsv(const Source& source) {
  const ReadOptions& options = source.options();
  MAPS_RETURN_IF_ERROR(source.AcceptOnly("CSV", {Option::kNumbersAsCosts, Option::kSkipRows}));
  const size_t most_rows = options.max_side + kSampleLines;  // With room for titles.
  std::vector<SymbolRow> rows =
      FilledLines(source.content(), options.skip_rows.value_or(0), most_rows + 1);
  if (rows.empty()) return source.Refuse("the table is empty");
  if (rows.size() > most_rows) {
    return source.Refuse(fmt::format("past the limit of {} rows (--max-side)", options.max_side));
  }
  if (IsSymbolTable(rows)) return ReadSymbolTable(source, std::move(rows));
  MAPS_ASSIGN_OR_RETURN(const CsvTable table, LocateTable(source, rows));
  return ReadNumbers(source, table);
}

}  // namespace wayline::maps
