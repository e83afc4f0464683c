#include "maps/generate/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/generate/draft.h"

namespace wayline::maps {
namespace {

void GenerateNoise(Draft& draft, int blocked_per_million) {
  for (std::uint8_t& cell : draft.map.cells) {
    cell = draft.Below(1'000'000) < blocked_per_million ? kWall : kFloor;
  }
}

struct Generator {
  MapKind kind;
  void (*generate)(Draft&, int parameter);
  int default_parameter;
};

constexpr Generator kGenerators[] = {
    {{"maze", "corridors with one route between any two places"}, GenerateMaze, 1},
    {{"dungeon", "rooms of many sizes, joined by corridors"}, GenerateDungeon, 11},
    {{"outdoor", "weighted terrain: roads, forest, hills and water"}, GenerateOutdoor, 64},
    {{"rooms", "a lattice of rooms with one-cell doors"}, GenerateRooms, 8},
    {{"noise", "cells blocked at random"}, GenerateNoise, 200'000},
};

absl::StatusOr<int> ChooseParameter(const Generator& generator, const GenerateOptions& options) {
  if (generator.generate == GenerateNoise) {
    if (options.feature_size) return absl::InvalidArgumentError("noise has no feature size");
    if (!options.density) return generator.default_parameter;
    if (*options.density >= 0 && *options.density <= 1)
      return static_cast<int>(*options.density * 1e6);
    return absl::InvalidArgumentError("the density must be 0 to 1");
  }
  if (options.density) return absl::InvalidArgumentError("only noise has a density");
  int usual = generator.default_parameter;
  if (generator.generate == GenerateOutdoor) {
    usual = std::clamp(std::max(options.width, options.height) / 4, 2, usual);
  }
  const int size = options.feature_size.value_or(usual);
  if (size < 1 || size > 8192)
    return absl::InvalidArgumentError("the feature size must be 1 to 8192");
  return size;
}

// The first passable cell of `floor` from the cell at `start` on, wrapping round. One that is
// passable on `other` too is preferred.
std::optional<Cell> FindLanding(const GridMap& map, int start, int floor, int other) {
  const int area = map.width * map.height;
  const auto is_open = [&](Cell cell) { return !map.legend[map.cells[map.IndexOf(cell)]].blocked; };
  std::optional<Cell> first;
  for (int step = 0; step < area; ++step) {
    const int at = (start + step) % area;
    const Cell cell{at % map.width, at / map.width, floor};
    if (!is_open(cell)) continue;
    if (is_open({cell.x, cell.y, other})) return cell;
    if (!first) first = cell;
  }
  return first;
}

// Joins the top floor to the one below, by more stairs the larger they are.
absl::Status AddStairs(Draft& dice, GridMap& map) {
  const int upper = map.floors - 1;
  const int area = map.width * map.height;
  for (int flight = 1; flight <= std::clamp(area / 2048, 2, 16); ++flight) {
    const int start = dice.Below(area);
    const std::optional<Cell> foot = FindLanding(map, start, upper - 1, upper);
    const std::optional<Cell> head = FindLanding(map, start, upper, upper - 1);
    if (!foot || !head) return absl::InvalidArgumentError("a floor has no open cell for stairs");
    map.links.push_back({.name = fmt::format("stairs-{}-{}", upper, flight),
                         .from = *foot,
                         .to = *head,
                         .cost = 2,
                         .two_way = true,
                         .kind = "stairs"});
  }
  return absl::OkStatus();
}

absl::StatusOr<GridMap> GenerateFloors(const Generator& generator, const GenerateOptions& options) {
  constexpr std::uint64_t kSeedPerFloor = 0x9E3779B97F4A7C15;  // Far from any seed that is typed.
  MAPS_ASSIGN_OR_RETURN(const int parameter, ChooseParameter(generator, options));
  GridMap map;
  for (int floor = 0; floor < options.floors; ++floor) {
    Draft draft(options.width, options.height, options.seed + floor * kSeedPerFloor);
    generator.generate(draft, parameter);
    if (floor == 0) {
      map = std::move(draft.map);
      continue;
    }
    map.cells.insert(map.cells.end(), draft.map.cells.begin(), draft.map.cells.end());
    ++map.floors;
    MAPS_RETURN_IF_ERROR(AddStairs(draft, map));
  }
  map.topology = options.topology;
  return map;
}

}  // namespace

std::vector<MapKind> MapKinds() {
  std::vector<MapKind> kinds;
  for (const Generator& generator : kGenerators) kinds.push_back(generator.kind);
  return kinds;
}

absl::StatusOr<GridMap> GenerateMap(const GenerateOptions& options) {
  if (std::min(options.width, options.height) < 5 ||
      std::max(options.width, options.height) > 8192) {
    return absl::InvalidArgumentError(
        fmt::format("cannot generate {} x {} cells: each side must be 5 to 8192", options.width,
                    options.height));
  }
  if (options.floors < 1 || options.floors > kMaxFloors ||
      options.width * options.height > 8192 * 8192 / options.floors) {
    return absl::InvalidArgumentError(
        fmt::format("cannot generate {} floors: a map has 1 to {}, of 8192 x 8192 cells in all",
                    options.floors, kMaxFloors));
  }
  std::vector<std::string> names;
  for (const Generator& generator : kGenerators) {
    names.emplace_back(generator.kind.name);
    if (generator.kind.name == options.kind) return GenerateFloors(generator, options);
  }
  return absl::InvalidArgumentError(fmt::format("unknown kind of map {}; the kinds are {}",
                                                Quoted(options.kind), fmt::join(names, ", ")));
}

}  // namespace wayline::maps
