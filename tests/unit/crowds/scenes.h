#pragma once

#include <cstdint>
#include <memory>

#include "server/search/split_mix.h"
#include "tests/unit/crowds/game.h"

// Crowds that are hard to move, for the tests and the benchmark. Unless a scene says otherwise,
// discs have a radius of 0.4 and a speed of 3, and the seed only shifts them a little.

namespace wayline::server {

struct CrowdScene {
  explicit CrowdScene(AsciiMap drawn, const Profile& profile = {})
      : map(std::move(drawn)), game(map, profile) {}
  CrowdScene(const CrowdScene&) = delete;
  CrowdScene& operator=(const CrowdScene&) = delete;

  AsciiMap map;
  CrowdGame game;
};
using ScenePtr = std::unique_ptr<CrowdScene>;

AsciiMap::Rows OpenRows(int width, int height);
// With a wall down one column, which is open for `gap` rows from `first`.
AsciiMap::Rows RowsWithGap(int width, int height, int column, int first, int gap);

// Each goes to the opposite point of a circle.
ScenePtr Circle(int units, std::uint64_t seed);
// Two blocks meet head on in a corridor 12 cells wide.
ScenePtr Corridor(int units, std::uint64_t seed);
// Up to 400 leave a room by a gap in its corner.
ScenePtr Room(int units, int gap, std::uint64_t seed);
// Up to 40 change sides through a door one cell wide.
ScenePtr Door(int units, std::uint64_t seed);
// Up to 400, of radii 0.3 to 0.9, are ordered through a gap of six cells to one spot.
ScenePtr Gathering(int units, std::uint64_t seed);

struct Errands {
  Topology topology = Topology::kSquareGrid;
  int units = 0;
  int side = 0;  // Of each floor.
  int floors = 1;
  double walls = 0.05;  // The share of cells, in blocks of 2 x 2.
  bool mixed = false;   // Radii, speeds, priorities and terrains; and some units are idle.
  int farthest_goal = 1 << 20;
};
// Each unit has a start and a goal of its own, drawn at random. Stairs join the floors.
ScenePtr Scattered(const Errands& errands, std::uint64_t seed);

}  // namespace wayline::server
