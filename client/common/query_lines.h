// The lines of `wayline path --queries` and of `wayline-bench --scenario`.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/common/positions.h"
#include "maps/formats/scenario.h"
#include "wayline/vectors.h"

namespace wayline::cli {

// In a list of positions, this and a name stand between the two ends of a link.
inline constexpr std::string_view kLinkPrefix = "link:";

// The positions that one query takes.
struct QuerySyntax {
  static constexpr std::size_t kMany = std::numeric_limits<std::size_t>::max();

  std::string positions;  // As in --help: "START GOAL".
  std::size_t fewest = 2;
  std::size_t most = 2;
  bool names_links = false;
};

struct QueryLine {
  std::size_t size() const { return cells.size() + points.size(); }

  std::vector<Cell> cells;
  std::vector<Vector3> points;  // On a mesh, in place of cells.
  std::vector<v1::LinkUse> links;
  std::optional<maps::Trip::Scenario> scenario;
};

// A query's positions, a word each.
absl::StatusOr<QueryLine> ParseQueryWords(std::span<const std::string> words,
                                          const QuerySyntax& syntax, const Positions& positions);

// A line that ForEachLine gave: such words and perhaps a `# comment`, or where two cells will
// do, what maps::ParseTripLine reads. Gives nullopt for a line that holds no query.
absl::StatusOr<std::optional<QueryLine>> ParseQueryLine(std::string_view line,
                                                        const QuerySyntax& syntax,
                                                        const Positions& positions);

// Refuses a scenario's line that was made for a map of another size. The names are not compared,
// since a map takes any name on a server.
absl::Status CheckMadeFor(const v1::MapInfo& map, const QueryLine& line);

}  // namespace wayline::cli
