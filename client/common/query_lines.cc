#include "client/common/query_lines.h"

#include <fmt/core.h>

#include <utility>

#include "client/common/flags.h"
#include "client/common/points.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

absl::StatusOr<std::optional<QueryLine>> ParseTrip(std::string_view line,
                                                   const Positions& positions) {
  MAPS_ASSIGN_OR_RETURN(const std::optional<maps::Trip> trip, maps::ParseTripLine(line));
  if (!trip) return std::nullopt;
  QueryLine query{.scenario = trip->scenario};
  for (const maps::Cell end : {trip->start, trip->goal}) {
    // A scenario's lines are in cells, even where other positions are in the world.
    Cell& cell = query.cells.emplace_back(Cell{end.x, end.y});
    if (trip->scenario) continue;
    MAPS_ASSIGN_OR_RETURN(cell, positions.Parse(fmt::format("{},{}", end.x, end.y)));
  }
  return query;
}

}  // namespace

absl::StatusOr<QueryLine> ParseQueryWords(std::span<const std::string> words,
                                          const QuerySyntax& syntax, const Positions& positions) {
  QueryLine query;
  bool after_position = false;
  for (const std::string& word : words) {
    const bool is_link = syntax.names_links && word.starts_with(kLinkPrefix);
    if (!is_link && positions.on_mesh()) {
      MAPS_ASSIGN_OR_RETURN(query.points.emplace_back(), ParseMeshPoint(word));
    } else if (!is_link) {
      MAPS_ASSIGN_OR_RETURN(query.cells.emplace_back(), positions.Parse(word));
    } else if (after_position && &word != &words.back()) {
      v1::LinkUse& link = query.links.emplace_back();
      link.set_name(word.substr(kLinkPrefix.size()));
      link.set_index(query.size() - 1);
    } else {
      return UsageError(fmt::format("'{}' must stand between two positions", word));
    }
    after_position = !is_link;
  }
  if (query.size() >= syntax.fewest && query.size() <= syntax.most) return query;
  return UsageError(fmt::format("expected {}, each as {}, but got {}", syntax.positions,
                                positions.on_mesh() ? "X,Y,Z" : "X,Y",
                                Count(query.size(), "position")));
}

absl::StatusOr<std::optional<QueryLine>> ParseQueryLine(std::string_view line,
                                                        const QuerySyntax& syntax,
                                                        const Positions& positions) {
  std::vector<std::string> words;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view word = maps::TakeWord(rest);
    if (word == "#") {
      line = line.substr(0, word.data() - line.data());
      break;
    }
    words.emplace_back(word);
  }
  absl::StatusOr<QueryLine> query = ParseQueryWords(words, syntax, positions);
  if (query.ok()) return *std::move(query);
  if (positions.on_mesh() || syntax.fewest > 2 || syntax.most < 2) return query.status();
  absl::StatusOr<std::optional<QueryLine>> trip = ParseTrip(line, positions);
  // A line that begins as a position does gets the complaint about its words.
  if (trip.ok() || words.empty() || words.front().find(',') == std::string::npos) return trip;
  return query.status();
}

absl::Status CheckMadeFor(const v1::MapInfo& map, const QueryLine& line) {
  const v1::Layout& layout = map.layout();
  if (!line.scenario || (line.scenario->map_width == layout.width() &&
                         line.scenario->map_height == layout.height())) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(fmt::format(
      "this scenario was made for a map of {} x {}, but '{}' is {} x {}", line.scenario->map_width,
      line.scenario->map_height, map.name(), layout.width(), layout.height()));
}

}  // namespace wayline::cli
