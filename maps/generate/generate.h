#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"

namespace wayline::maps {

struct GenerateOptions {
  std::string kind;  // One of MapKinds().
  int width = 64;    // 5 to 8,192, like the height.
  int height = 64;
  std::uint64_t seed = 1;
  // In cells: a maze's corridors, a room's side, or an outdoor map's hills. Not for noise.
  std::optional<int> feature_size;
  // The share of blocked cells, 0 to 1. Only for noise.
  std::optional<double> density;
  Topology topology = Topology::kSquare;
  int floors = 1;  // Each is joined to the next by two-way links of the kind "stairs".
};

struct MapKind {
  std::string_view name;
  std::string_view summary;
};

// maze, dungeon, outdoor, rooms and noise.
std::vector<MapKind> MapKinds();

// The same options give the same map on every platform. Except in noise, all passable cells are
// connected.
absl::StatusOr<GridMap> GenerateMap(const GenerateOptions& options);

}  // namespace wayline::maps
