#include "maps/formats/text/number_grid.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "maps/formats/legend.h"
#include "maps/formats/text.h"

namespace wayline::maps {

NumberGrid::NumberGrid(const Source& source, int width, int height)
    : source_(source), map_(OpenMap(width, height)) {}

absl::Status NumberGrid::Append(double number, int line) {
  if (std::isnan(number)) return source_.Refuse(line, "a cell is nan; give it a number");
  const auto [entry, added] = ids_.try_emplace(number, map_.legend.size());
  if (added) {
    if (map_.legend.size() == kMaxTerrains) {
      return source_.Refuse(line, fmt::format("past the limit of {} different numbers, each of "
                                              "which is a terrain",
                                              kMaxTerrains - 2));
    }
    Terrain terrain{.name = fmt::format("{}", number + 0.0)};  // Adding 0 turns -0 into 0.
    if (source_.options().numbers_as_costs) {
      terrain.blocked = number <= 0 || std::isinf(number);
      if (!terrain.blocked) terrain.cost = number;
      if (!IsValidCost(terrain.cost)) {
        return source_.Refuse(line, CostRangeComplaint("a cell's cost", number));
      }
    }
    map_.legend.push_back(std::move(terrain));
  }
  map_.cells[filled_++] = entry->second;
  return absl::OkStatus();
}

absl::StatusOr<ImportedMap> NumberGrid::Finish(std::string_view format) && {
  constexpr int kDigitsAndLetters = 36;
  int spare = kDigitsAndLetters;
  std::vector<std::string> names;
  for (const auto& [number, id] : ids_) {
    const bool own = number >= 0 && number < kDigitsAndLetters && number == std::floor(number);
    map_.legend[id].symbol = SymbolForNumber(own ? static_cast<int>(number) : spare++);
    names.push_back(map_.legend[id].name);
  }
  const ReadOptions& options = source_.options();
  if (!options.blocked && !options.numbers_as_costs && names.size() > 1) {
    return source_.Refuse(
        fmt::format("cannot tell which of the numbers {} are walls; name them "
                    "with --blocked, or give --numbers-as-costs",
                    QuotedList(names)));
  }
  return ImportedMap{std::move(map_), std::string(format),
                     options.numbers_as_costs ? "numbers are costs; inf, 0 and below block"
                                              : "each number is a terrain"};
}

}  // namespace wayline::maps
