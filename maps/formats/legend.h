#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/source.h"

namespace wayline::maps {

inline constexpr size_t kMaxTerrains = 256;

// The first two terrains of OpenMap's legend.
inline constexpr std::uint8_t kFloor = 0;
inline constexpr std::uint8_t kWall = 1;

// A map of floor, whose legend is "." and "#".
GridMap OpenMap(int width, int height, int floors = 1);

std::optional<std::uint8_t> FindSymbol(const GridMap& map, std::string_view symbol);

// The id of the terrain with this symbol, which is appended if the legend lacks it.
absl::StatusOr<std::uint8_t> FindOrAddTerrain(const Source& source, GridMap& map, Terrain terrain);

// 0-9, then a-z, A-Z and accented letters, for a `number` up to kLastNumberedSymbol.
inline constexpr int kLastNumberedSymbol = 397;
std::string SymbolForNumber(int number);

// The first of A-Z and the accented letters that the legend lacks.
std::string SpareSymbol(const GridMap& map);

// Whether an editor's layer of this name holds the walls.
bool NamesCollisions(std::string_view layer);

inline bool IsValidCost(double cost) { return cost >= 0.01 && cost <= 10'000; }
// `what` begins the sentence: "the cost of mud".
std::string CostRangeComplaint(std::string_view what, double cost);

// Applies --blocked, --cost, --terrain-color, --topology and the placement options, and amends the
// rule to match.
absl::Status ApplyOptions(const Source& source, ImportedMap& imported);

}  // namespace wayline::maps
