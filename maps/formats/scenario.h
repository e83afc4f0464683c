#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/cell.h"

namespace wayline::maps {

struct Trip {
  Cell start;
  Cell goal;
  std::optional<double> optimal_cost;  // Moving AI scenarios state it.

  bool operator==(const Trip&) const = default;
};

// `X,Y`. Negative coordinates parse, so that the server can answer that they are off the map.
absl::StatusOr<Cell> ParseCell(std::string_view text);

// One line: `X,Y X,Y`, or a row of a Moving AI scenario. Gives nullopt for a line that holds no
// trip: a blank one, a `#` comment, or a scenario's `version`.
absl::StatusOr<std::optional<Trip>> ParseTripLine(std::string_view line);

// A whole file of such lines. An error gives the file, the line and the cause.
absl::StatusOr<std::vector<Trip>> ReadTrips(std::string_view bytes, std::string_view name);
absl::StatusOr<std::vector<Trip>> ReadTripFile(const std::filesystem::path& path);

}  // namespace wayline::maps
