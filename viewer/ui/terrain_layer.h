#pragma once

#include <imgui.h>

#include <cstdint>
#include <map>
#include <tuple>

#include "viewer/model/map_copy.h"
#include "viewer/ui/cell_painter.h"
#include "viewer/ui/texture.h"

namespace wayline::viewer {

// Draws a map as a pyramid of texture tiles. Only tiles in view are made, at the detail that the
// zoom needs, a few each frame; so a frame costs the same on any size of map.
class TerrainLayer {
 public:
  // `visible` are the cells in view, on the floor to draw.
  void Draw(MapCopy& map, const CellPainter& painter, Rect visible);

  // Some tile in view is missing or stale.
  bool loading() const { return loading_; }

 private:
  static constexpr int kTilePixels = 256;

  // A pixel at level n stands for 2^n cells a side.
  struct Place {
    Rect Cells() const;

    int level = 0;
    int column = 0;
    int row = 0;

    bool operator<(const Place& other) const {
      return std::tie(level, column, row) < std::tie(other.level, other.column, other.row);
    }
  };

  struct Tile {
    Texture texture{kTilePixels, kTilePixels};
    Rect stale_cells{0, 0, 0, 0};
    int drawn_in_frame = 0;
  };

  void NoteChanges(MapCopy& map, int floor);
  void Refresh(const MapData& map, Place place);
  // From the tile at `place`, or while that is missing, from a coarser one.
  void DrawTile(Place place, Rect cells, const CellPainter& painter);

  std::uint64_t revision_ = 0;
  Rect whole_;  // The floor that the tiles show.
  TerrainColors colors_{};
  std::map<Place, Tile> tiles_;
  bool loading_ = false;
};

}  // namespace wayline::viewer
