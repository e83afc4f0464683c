#pragma once

namespace wayline::maps {

// (0,0) is the top-left cell; x grows right and y down. On hexes they are the column and the row.
struct Cell {
  int x = 0;
  int y = 0;
  int floor = 0;

  bool operator==(const Cell&) const = default;
};

// The cells from (x, y) to (x + width - 1, y + height - 1) of one floor.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;
  int floor = 0;

  bool operator==(const Rect&) const = default;
};

}  // namespace wayline::maps
