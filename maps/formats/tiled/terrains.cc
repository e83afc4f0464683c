#include "maps/formats/tiled/terrains.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

// The first free letter of `name`, in lower case or else in upper; "" if all are taken.
std::string TakeLetterOf(const std::string& name, std::set<char>& taken) {
  for (const char c : name) {
    if (!absl::ascii_isalpha(c)) continue;
    for (const char letter : {absl::ascii_tolower(c), absl::ascii_toupper(c)}) {
      if (taken.insert(letter).second) return {letter};
    }
  }
  return "";
}

}  // namespace

absl::StatusOr<std::optional<Brush>> TerrainPainter::BrushFor(const Traits& traits, bool wall) {
  if (options_.layers.empty() && !wall && traits.collides == Answer::kUnclear) {
    return absl::InvalidArgumentError("a collides property is neither true nor false");
  }
  const bool collides = options_.layers.empty() && traits.collides == Answer::kYes;
  Brush brush{.blocks = wall || collides};
  brush.priced = !brush.blocks && !options_.no_costs && traits.cost.has_value();
  const double cost = brush.priced ? traits.cost.value_or(1) : 1;
  if (!IsValidCost(cost)) {
    return absl::InvalidArgumentError((std::isnan(cost)
                                           ? "a cost property is not a number"
                                           : CostRangeComplaint("a cost property", cost)) +
                                      "; if it is no cost of movement, give --no-costs");
  }
  const std::string name = options_.classes ? traits.class_name : "";
  if (!brush.blocks && !brush.priced && name.empty()) return std::nullopt;
  saw_collides_ |= collides;
  saw_cost_ |= brush.priced;
  saw_class_ |= !name.empty();
  MAPS_ASSIGN_OR_RETURN(brush.terrain, TerrainId(cost, brush.blocks, name));
  return brush;
}

absl::StatusOr<std::uint8_t> TerrainPainter::TerrainId(double cost, bool blocked,
                                                       const std::string& name) {
  if (name.empty() && cost == 1) return blocked ? kWall : kFloor;
  if (const auto known = ids_.find({cost, blocked, name}); known != ids_.end())
    return known->second;
  if (map_.legend.size() == kMaxTerrains) {
    return absl::InvalidArgumentError(fmt::format("past the limit of {} different costs{}",
                                                  kMaxTerrains - 1,
                                                  options_.classes ? " and classes" : ""));
  }
  map_.legend.push_back({.cost = cost, .blocked = blocked, .name = name});
  return ids_[{cost, blocked, name}] = map_.legend.size() - 1;
}

void TerrainPainter::Paint(const Rect& rect, Brush brush) {
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    const size_t first = map_.IndexOf({rect.x, y, rect.floor});
    for (size_t at = first; at < first + rect.width; ++at) {
      std::uint8_t& cell = map_.cells[at];
      const Terrain& under = map_.legend[cell];
      const bool stays = under.blocked ? cell == kWall || !brush.blocks
                                       : under.cost != 1 && !brush.blocks && !brush.priced;
      if (!stays) cell = brush.terrain;
    }
  }
}

void TerrainPainter::ChooseSymbols(const std::vector<std::string>& classes) {
  if (!options_.classes) {
    int rank = 10;  // From "a", cheapest first.
    for (const auto& [key, id] : ids_) map_.legend[id].symbol = SymbolForNumber(rank++);
    return;
  }
  std::set<char> taken;
  std::map<std::string, std::string> reserved;
  for (const std::string& name : classes) {
    if (!reserved.contains(name)) reserved[name] = TakeLetterOf(name, taken);
  }
  for (Terrain& terrain : map_.legend) {
    if (!terrain.symbol.empty()) continue;
    if (terrain.name.empty()) {
      terrain.name = fmt::format("cost-{}", terrain.cost);
      const bool digit = terrain.cost < 10 && terrain.cost == std::floor(terrain.cost);
      if (digit) terrain.symbol = SymbolForNumber(static_cast<int>(terrain.cost));
    } else if (auto entry = reserved.extract(terrain.name)) {
      terrain.symbol = entry.mapped();
    } else {
      terrain.symbol = TakeLetterOf(terrain.name, taken);
    }
  }
  for (Terrain& terrain : map_.legend) {
    if (terrain.symbol.empty()) terrain.symbol = SpareSymbol(map_);
  }
}

}  // namespace wayline::maps
