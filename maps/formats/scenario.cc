#include "maps/formats/scenario.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

std::optional<Cell> ToCell(std::string_view x_text, std::string_view y_text) {
  const auto x = ParseInteger(Trim(x_text));
  const auto y = ParseInteger(Trim(y_text));
  if (!x || !y || !std::in_range<int>(*x) || !std::in_range<int>(*y)) return std::nullopt;
  return Cell{static_cast<int>(*x), static_cast<int>(*y)};
}

std::optional<Trip> ToTrip(std::optional<Cell> start, std::optional<Cell> goal) {
  if (!start || !goal) return std::nullopt;
  return Trip{*start, *goal};
}

// Four whole numbers, however a script or spreadsheet set them apart.
std::optional<Trip> ParsePair(std::string_view line) {
  constexpr std::string_view kSeparators = " \t,;\"()";
  std::array<std::string_view, 5> words;
  for (std::string_view& word : words) word = TakeWord(line, kSeparators);
  if (!words[4].empty()) return std::nullopt;
  return ToTrip(ToCell(words[0], words[1]), ToCell(words[2], words[3]));
}

// Bucket, map, width, height, start x and y, goal x and y, cost. The map's name may hold spaces,
// so the numbers are taken from the end.
std::optional<Trip> ParseScenarioRow(std::string_view line) {
  if (!ParseInteger(TakeWord(line))) return std::nullopt;
  std::array<std::string_view, 7> words;
  for (size_t i = words.size(); i-- > 0;) {
    line = TrimEnd(line);
    words[i] = line.substr(line.find_last_of(kWhitespace) + 1);
    line.remove_suffix(words[i].size());
  }
  std::optional<Trip> trip = ToTrip(ToCell(words[2], words[3]), ToCell(words[4], words[5]));
  const std::optional<double> cost = ParseNumber(words[6]);
  const std::optional<Cell> size = ToCell(words[0], words[1]);
  if (!trip || !cost || !std::isfinite(*cost) || !size || Trim(line).empty()) return std::nullopt;
  trip->scenario = {size->x, size->y, *cost};
  return trip;
}

}  // namespace

bool IsCommentLine(std::string_view line) {
  constexpr std::array<std::string_view, 8> kSpreadsheetErrors = {
      "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"};
  const std::string_view word = line.substr(0, line.find_first_of(" \t,;"));
  return word.starts_with('#') && std::ranges::count(kSpreadsheetErrors, word) == 0;
}

absl::StatusOr<std::optional<Trip>> ParseTripLine(std::string_view line) {
  line = Trim(line);
  std::string_view rest = line;
  const bool is_version = Lowercase(TakeWord(rest)) == "version" && ParseNumber(Trim(rest));
  if (TrimEnd(line, ",; \t").empty() || IsCommentLine(line) || is_version) return std::nullopt;
  if (const auto trip = ParsePair(line)) return trip;
  if (const auto trip = ParseScenarioRow(line)) return trip;
  return absl::InvalidArgumentError(
      "expected START GOAL as X,Y X,Y, or a row of a Moving AI scenario, but found " +
      Quoted(line));
}

}  // namespace wayline::maps
