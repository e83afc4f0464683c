#pragma once

namespace wayline::maps {

// (0,0) is the top-left cell; x grows right and y down.
struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
};

}  // namespace wayline::maps
