#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wayline::maps {

struct Terrain {
  std::string symbol;  // One Unicode character, in UTF-8.
  double cost = 1;     // Of entering a cell; kept while `blocked`, but not used.
  bool blocked = false;
  std::string name;  // Optional, for people.

  bool operator==(const Terrain&) const = default;
};

// Where the grid lies in the game's world. The origin is the grid's corner with the least world
// coordinates: top left, or bottom left when y points up.
struct Placement {
  double cell_size = 1;
  double origin_x = 0;
  double origin_y = 0;
  bool y_up = false;

  bool operator==(const Placement&) const = default;
};

// A whole map, as files hold it.
struct GridMap {
  int width = 0;
  int height = 0;
  std::vector<Terrain> legend;      // At most 256, among them "." and "#".
  std::vector<std::uint8_t> cells;  // Positions in `legend`, row by row from the top left.
  Placement placement;

  bool operator==(const GridMap&) const = default;
};

}  // namespace wayline::maps
