#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/spaces/bit_grid.h"
#include "server/world/cell.h"
#include "server/world/legend.h"

namespace wayline::server {

// When a unit may step diagonally, by how many of the two positions beside the step are open.
enum class Diagonal : std::uint8_t { kNone, kStrict, kOneSide, kAlways };

inline constexpr int kMaxUnitSize = 32;
inline constexpr double kMaxWallDistance = 16;

struct CostOverride {
  TerrainRef terrain;
  std::optional<double> cost;  // Empty blocks the terrain.

  bool operator==(const CostOverride&) const = default;
};

// How a kind of unit moves, as a request states it.
struct Profile {
  Diagonal diagonal = Diagonal::kStrict;
  int size = 1;
  std::vector<CostOverride> costs;
  bool takes_links = false;
  std::vector<std::string> without_link_kinds;
  double wall_cost = 0;
  double wall_distance = 1.5;
  bool pay_dearest = false;
  std::vector<TerrainRef> see_through;

  bool operator==(const Profile&) const = default;
};

// On squares: whether `step`, one of kSteps, is legal from the open position `from`. The rule is
// symmetric.
inline bool CanStep(const BitGrid& open, Diagonal rule, Cell from, Cell step) {
  if (!open.Test(from + step)) return false;
  if (step.x == 0 || step.y == 0 || rule == Diagonal::kAlways) return true;
  if (rule == Diagonal::kNone) return false;
  const bool beside_x = open.Test({from.x + step.x, from.y});
  const bool beside_y = open.Test({from.x, from.y + step.y});
  return rule == Diagonal::kStrict ? beside_x && beside_y : beside_x || beside_y;
}

}  // namespace wayline::server
