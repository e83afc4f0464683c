#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "maps/formats/legend.h"

namespace wayline::maps {

inline constexpr std::array<Cell, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

// A floor in the making, and its dice. For the same map on every platform the generators use whole
// numbers only, no std:: distribution or shuffle, and never two throws in one call's arguments.
class Draft {
 public:
  Draft(int width, int height, std::uint64_t seed) : map(OpenMap(width, height)), engine_(seed) {}

  int Below(int limit) { return static_cast<int>(engine_() % limit); }
  int Between(int least, int most) { return least + Below(most - least + 1); }

  std::uint8_t& At(int x, int y) { return map.cells[static_cast<size_t>(y) * map.width + x]; }
  bool Contains(int x, int y) const { return x >= 0 && y >= 0 && x < map.width && y < map.height; }

  // Fills the rectangle with these two cells as opposite corners.
  void Fill(Cell a, Cell b, std::uint8_t terrain) {
    for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
      std::fill_n(&At(std::min(a.x, b.x), y), std::abs(a.x - b.x) + 1, terrain);
    }
  }

  std::uint8_t Add(Terrain terrain) {
    map.legend.push_back(std::move(terrain));
    return map.legend.size() - 1;
  }

  GridMap map;

 private:
  std::mt19937_64 engine_;
};

// Each joins all of its passable cells by their sides, so they are joined as hexes too.
void GenerateMaze(Draft& draft, int size);
void GenerateRooms(Draft& draft, int size);
void GenerateDungeon(Draft& draft, int size);
void GenerateOutdoor(Draft& draft, int size);

}  // namespace wayline::maps
