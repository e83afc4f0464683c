#include "maps/formats/scenario.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "maps/formats/files.h"
#include "maps/formats/status_macros.h"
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

// A spreadsheet's #N/A or #DIV/0! is a broken trip, and skipping it would shift the answers.
bool IsComment(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t,;"));
  return word.starts_with('#') && word != "#N/A" && !word.ends_with('!') && !word.ends_with('?');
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
  if (!trip || !cost || !std::isfinite(*cost) || !ToCell(words[0], words[1]) ||
      Trim(line).empty()) {
    return std::nullopt;
  }
  trip->optimal_cost = cost;
  return trip;
}

}  // namespace

absl::StatusOr<Cell> ParseCell(std::string_view text) {
  if (const size_t comma = text.find(','); comma != std::string_view::npos) {
    if (const auto cell = ToCell(text.substr(0, comma), text.substr(comma + 1))) return *cell;
  }
  return absl::InvalidArgumentError("a cell is two whole numbers, X,Y, not " + Quoted(text));
}

absl::StatusOr<std::optional<Trip>> ParseTripLine(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // A piped file's BOM.
  line = Trim(line);
  std::string_view rest = line;
  const bool is_version = Lowercase(TakeWord(rest)) == "version" && ParseNumber(Trim(rest));
  if (TrimEnd(line, ",; \t").empty() || IsComment(line) || is_version) return std::nullopt;
  if (const auto trip = ParsePair(line)) return trip;
  if (const auto trip = ParseScenarioRow(line)) return trip;
  return absl::InvalidArgumentError(
      "expected START GOAL as X,Y X,Y, or a row of a Moving AI scenario, but found " +
      Quoted(line));
}

absl::StatusOr<std::vector<Trip>> ReadTrips(std::string_view bytes, std::string_view name) {
  const auto refuse = [](std::string_view place, const absl::Status& cause) {
    return absl::InvalidArgumentError(fmt::format("{}: {}", place, MessageOf(cause)));
  };
  std::string storage;
  const absl::StatusOr<std::string_view> text = DecodeText(bytes, storage);
  if (!text.ok()) return refuse(name, text.status());
  std::vector<Trip> trips;
  LineReader lines(*text);
  while (const auto line = lines.Next()) {
    const absl::StatusOr<std::optional<Trip>> trip = ParseTripLine(*line);
    if (!trip.ok()) return refuse(fmt::format("{}:{}", name, lines.number()), trip.status());
    if (const std::optional<Trip>& found = *trip) trips.push_back(*found);
  }
  return trips;
}

absl::StatusOr<std::vector<Trip>> ReadTripFile(const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(path));
  return ReadTrips(bytes, path.string());
}

}  // namespace wayline::maps
