// Tables of numbers, or of single symbols, as spreadsheets and scripts save them.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/number_grid.h"
#include "maps/formats/text/symbol_grid.h"

namespace wayline::maps {
namespace {

using Fields = std::vector<std::string_view>;

constexpr size_t kSampleLines = 20;      // Enough to tell the format and the separator.
constexpr size_t kMaxFields = 1 << 16;   // Above any map's width; bounds what one line can take.
constexpr size_t kShortestCounting = 5;  // 0, 1, 2, 3 may well be cells.

// A space stands for any run of blanks.
char SeparatorOf(std::string_view line) {
  for (const char separator : {';', '\t', '|', ','}) {
    if (Trim(line).find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

// The fields without their padding and quotes, and without the empty ones at the end.
Fields SplitFields(std::string_view line, char separator) {
  Fields fields;
  while (!line.empty() && fields.size() < kMaxFields) {
    size_t end = 0;
    if (separator == ' ') {
      fields.push_back(TakeWord(line));
    } else {
      for (bool quoted = false; end < line.size() && (quoted || line[end] != separator); ++end) {
        quoted ^= line[end] == '"';
      }
      fields.push_back(Trim(line.substr(0, end)));
      line.remove_prefix(std::min(end + 1, line.size()));
    }
    std::string_view& field = fields.back();
    if (field.size() > 1 && field.front() == '"' && field.back() == '"') {
      field = Trim(field.substr(1, field.size() - 2));
    }
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

// Also TRUE, FALSE and a decimal comma. 1,000 could be one or a thousand, so it is neither.
std::optional<double> ParseField(std::string_view field) {
  if (field.size() == 1 && absl::ascii_isdigit(field[0])) return field[0] - '0';
  if (const auto number = ParseNumber(field)) return number;
  std::string text = Lowercase(field);
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  const size_t comma = text.find(',');
  if (comma == std::string::npos || (comma + 4 == text.size() && !text.starts_with("0,"))) {
    return std::nullopt;
  }
  text[comma] = '.';
  return ParseNumber(text);
}

size_t CountFilled(const Fields& fields) {
  return fields.size() - std::ranges::count(fields, std::string_view());
}

size_t CountNumbers(const Fields& fields) {
  return std::ranges::count_if(fields, [](auto field) { return ParseField(field).has_value(); });
}

bool IsNumberRow(std::string_view line) {
  const Fields fields = SplitFields(line, SeparatorOf(line));
  return CountFilled(fields) > 1 && CountNumbers(fields) == CountFilled(fields);
}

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

// Like "#,.,#": single characters with one separator between them, and not just numbers under
// column letters.
bool IsSymbolTable(std::span<const SymbolRow> rows) {
  if (rows.size() < 2) return false;
  const char separator = SeparatorOf(rows[0].text);
  if (separator == ' ' || separator == '|') return false;
  const Fields first = SplitFields(rows[0].text, separator);
  const bool lettered = std::set(first.begin(), first.end()).size() == first.size() &&
                        std::ranges::all_of(first, [](auto field) {
                          return IsSymbol(field) && absl::ascii_isalpha(field[0]);
                        });
  bool has_symbols = false;
  for (const SymbolRow& row : rows) {
    const Fields fields = SplitFields(row.text, separator);
    if (fields.size() < 3 || !std::ranges::all_of(fields, IsSymbol)) return false;
    if (std::ranges::any_of(fields, IsFullWidthDigit)) return false;
    if (&row != rows.data() || !lettered) has_symbols |= CountNumbers(fields) < fields.size();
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

// Whether the fields are 0, 1, 2... or 1, 2, 3...
bool Counts(std::span<const std::string_view> fields) {
  const double first = fields.empty() ? -1 : ParseField(fields[0]).value_or(-1);
  if (first != 0 && first != 1) return false;
  for (std::int64_t i = 0; i < std::ssize(fields); ++i) {
    if (ParseField(fields[i]) != first + i) return false;
  }
  return true;
}

// Where the numbers lie in the file.
struct Table {
  std::span<const SymbolRow> rows;
  char separator = ',';
  size_t first_column = 0;
  std::string notes;  // On what was skipped.

  Fields Row(size_t y) const { return SplitFields(rows[y].text, separator); }
};

// Words rather than numbers. A row of the table with one bad cell is not a title.
bool IsTitle(const Table& table, size_t y, size_t table_width) {
  const Fields fields = table.Row(y);
  const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || (c & 0x80) != 0; };
  if (std::ranges::none_of(table.rows[y].text, is_letter)) return false;
  const size_t numbers = CountNumbers(fields);
  return numbers == 0 || (numbers * 2 <= CountFilled(fields) && fields.size() != table_width);
}

absl::StatusOr<Table> LocateTable(const Source& source, std::span<const SymbolRow> rows) {
  const auto model = std::ranges::find_if(rows, IsNumberRow, &SymbolRow::text);
  const std::string_view model_line = model != rows.end() ? model->text : rows.back().text;
  Table table{rows, SeparatorOf(model_line)};
  const bool guess = !source.options().skip_rows;
  const size_t width = SplitFields(model_line, table.separator).size();
  size_t titles = 0;
  while (guess && titles + 1 < rows.size() && IsTitle(table, titles, width)) ++titles;

  // pandas and R leave the corner empty, number the rows, and name or number the columns.
  const Fields top = table.Row(titles);
  const auto has_corner = [](const Fields& row) { return row.size() > 1 && row[0].empty(); };
  const bool numbered = guess && has_corner(top) && Counts(std::span(top).subspan(1));
  const bool named = titles > 0 && has_corner(table.Row(titles - 1));
  Fields edge;
  table.first_column = kMaxFields;
  for (size_t y = titles; y < rows.size(); ++y) {
    const Fields fields = table.Row(y);
    const auto filled = std::ranges::find_if_not(fields, &std::string_view::empty);
    table.first_column = std::min<size_t>(table.first_column, filled - fields.begin());
    if (y > titles || !numbered) edge.push_back(fields.empty() ? "" : fields[0]);
  }
  if ((numbered || named) && Counts(edge)) {
    titles += numbered ? 1 : 0;
    table.first_column = 1;
    table.notes = "; the first column is skipped as row numbers";
  } else if (guess && top.size() >= kShortestCounting && Counts(top)) {
    return source.Refuse(rows[titles].line,
                         fmt::format("this row counts up like column headings; give --skip-rows {} "
                                     "to skip it, or --skip-rows {} to keep it",
                                     rows[titles].line, rows[titles].line - 1));
  } else if (guess && edge.size() >= kShortestCounting && Counts(edge)) {
    return source.Refuse(rows[titles].line,
                         fmt::format("the first column counts up like row numbers; remove it, or "
                                     "give --skip-rows {} to keep it",
                                     rows[titles].line - 1));
  }
  if (titles > 0)
    table.notes += fmt::format("; the headings above line {} are skipped", rows[titles].line);
  table.rows = rows.subspan(titles);
  return table;
}

absl::StatusOr<ImportedMap> ReadNumbers(const Source& source, const Table& table) {
  const size_t end = table.Row(0).size();
  const std::int64_t width =
      std::ssize(table.Row(0)) - static_cast<std::int64_t>(table.first_column);
  MAPS_RETURN_IF_ERROR(source.CheckSize(width, std::ssize(table.rows), table.rows[0].line));
  NumberGrid grid(source, width, table.rows.size());
  for (size_t y = 0; y < table.rows.size(); ++y) {
    const Fields fields = table.Row(y);
    const int line = table.rows[y].line;
    if (fields.size() != end) {
      return source.Refuse(
          line, fmt::format("this row ends at column {}, but line {} at column {}{}", fields.size(),
                            table.rows[0].line, end,
                            y == 1 ? "; if that is a title, give --skip-rows" : ""));
    }
    for (size_t x = table.first_column; x < end; ++x) {
      const std::optional<double> number = ParseField(fields[x]);
      if (!number) {
        return source.Refuse(line, fmt::format("column {} is {}, but must be a plain number", x + 1,
                                               fields[x].empty() ? "empty" : Quoted(fields[x])));
      }
      MAPS_RETURN_IF_ERROR(grid.Append(*number, line));
    }
  }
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
  // "1  1" between two lines of "1111" is a text grid, and so is all else with even lines, unless
  // it is a heading over numbers.
  const bool uneven = std::ranges::any_of(sample, [&](const SymbolRow& row) {
    return TrimEnd(row.text).size() != TrimEnd(sample[0].text).size();
  });
  const bool headed = number_rows + 1 == sample.size() && SeparatorOf(sample[0].text) != ' ';
  const bool spaced = std::ranges::all_of(
      sample, [](const SymbolRow& row) { return SeparatorOf(row.text) == ' '; });
  return number_rows == sample.size() || headed ||
         (uneven && (!spaced || IsNumberRow(sample.back().text)));
}

absl::StatusOr<ImportedMap> ReadCsv(const Source& source) {
  const ReadOptions& options = source.options();
  MAPS_RETURN_IF_ERROR(source.AcceptOnly("CSV", {Option::kNumbersAsCosts, Option::kSkipRows}));
  const size_t most_rows = options.max_side + kSampleLines;
  std::vector<SymbolRow> rows =
      FilledLines(source.content(), options.skip_rows.value_or(0), most_rows + 1);
  if (rows.empty()) return source.Refuse("the table is empty");
  if (rows.size() > most_rows) {
    return source.Refuse(fmt::format("past the limit of {} rows (--max-side)", options.max_side));
  }
  if (IsSymbolTable(rows)) return ReadSymbolTable(source, std::move(rows));
  MAPS_ASSIGN_OR_RETURN(const Table table, LocateTable(source, rows));
  return ReadNumbers(source, table);
}

}  // namespace wayline::maps
