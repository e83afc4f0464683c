#pragma once

#include "maps/formats/grid_map.h"
#include "maps/formats/lattice.h"

namespace wayline::maps {

// Where a map's cells go in a picture. Each floor has a panel; several stand in rows from floor 0,
// with room above each for its number.
class Panels {
 public:
  explicit Panels(const GridMap& map);

  int width() const { return width_; }  // Of the picture, like the height.
  int height() const { return height_; }
  int margin() const { return margin_; }
  double cell_pixels() const { return cell_pixels_; }

  Rect PanelOf(int floor) const;
  Point CentreOf(Cell cell) const;
  // For a pixel of a panel, from its top left. It may be off the map, beside a border of hexes.
  Cell CellAt(int x, int y) const;

 private:
  Lattice lattice_;
  double cell_pixels_ = 1;  // From a cell's centre to its neighbour's.
  Transform to_panel_;      // From the lattice.
  Transform from_panel_;
  Rect panel_;
  int columns_ = 1;
  int margin_ = 0;
  int width_ = 0;
  int height_ = 0;
};

}  // namespace wayline::maps
