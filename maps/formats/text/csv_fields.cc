#include "maps/formats/text/csv_fields.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr size_t kMaxFields = 1 << 16;  // Above any map's width; bounds what one line can take.

// Removes and returns all before the next separator that is not between quotes.
std::string_view TakeField(std::string_view& line, char separator) {
  if (separator == kBlanks) return TakeWord(line);
  size_t end = 0;
  for (bool quoted = false; end < line.size() && (quoted || line[end] != separator); ++end) {
    if (line[end] == '"') quoted = !quoted;
  }
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(std::min(end + 1, line.size()));
  return Trim(field);
}

std::string_view WithoutQuotes(std::string_view field) {
  const bool quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return quoted ? Trim(field.substr(1, field.size() - 2)) : field;
}

}  // namespace

char SeparatorOf(std::string_view line) {
  for (const char separator : {';', '\t', '|', ','}) {
    if (Trim(line).find(separator) != std::string_view::npos) return separator;
  }
  return kBlanks;
}

Fields SplitFields(std::string_view line, char separator) {
  Fields fields;
  while (!line.empty() && fields.size() < kMaxFields) {
    fields.push_back(WithoutQuotes(TakeField(line, separator)));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<double> ParseField(std::string_view field) {
  if (field.size() == 1 && absl::ascii_isdigit(field[0])) return field[0] - '0';  // The usual cell.
  if (const auto number = ParseNumber(field)) return number;
  std::string text = Lowercase(field);
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (CouldBeThousands(field, ',')) return std::nullopt;
  std::ranges::replace(text, ',', '.');
  return ParseNumber(text);
}

bool CouldBeThousands(std::string_view field, char mark) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  const size_t at = field.find(mark);
  if (at == std::string_view::npos) return false;
  const auto all_digits = [](std::string_view text) {
    return std::ranges::all_of(text, absl::ascii_isdigit);
  };
  const std::string_view before = field.substr(0, at);
  const std::string_view after = field.substr(at + 1);
  return !before.empty() && before[0] != '0' && after.size() == 3 && all_digits(before) &&
         all_digits(after);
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

}  // namespace wayline::maps
