#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/formats/cell.h"

namespace wayline::maps {

struct Trip {
  // What a Moving AI scenario says besides.
  struct Scenario {
    int map_width = 0;
    int map_height = 0;
    double optimal_cost = 0;

    bool operator==(const Scenario&) const = default;
  };

  Cell start;
  Cell goal;
  std::optional<Scenario> scenario;

  bool operator==(const Trip&) const = default;
};

// Whether a line begins with `#`, other than as a spreadsheet's #N/A or #DIV/0! does. Those are
// broken data, and skipping them would shift the answers.
bool IsCommentLine(std::string_view line);

// One line: four whole numbers, or a row of a Moving AI scenario. Gives nullopt for a line that
// holds no trip: a blank one, a comment, or a scenario's `version`.
absl::StatusOr<std::optional<Trip>> ParseTripLine(std::string_view line);

}  // namespace wayline::maps
