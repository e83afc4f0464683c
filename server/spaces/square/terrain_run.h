#pragma once

#include <algorithm>

#include "server/world/cell_tiles.h"

namespace wayline::server {

// Calls visit(terrain) for each cell that a run enters, until it returns false. Returns whether it
// got to the end. The run must stay on the sheet. A tile is looked up once, not for each cell.
template <typename Visit>
bool ForEachTerrainOnRun(const CellTiles& cells, Cell from, Cell step, int steps, Visit visit) {
  // How many cells, from this one on, the tile has along one axis.
  const auto room = [](int at, int sense) {
    const int within = at & (kTileSide - 1);
    return sense > 0 ? kTileSide - within : sense < 0 ? within + 1 : kTileSide;
  };
  const int stride = step.y * kTileSide + step.x;
  for (Cell first = from + step; steps > 0;) {
    const int count = std::min({steps, room(first.x, step.x), room(first.y, step.y)});
    const TerrainId* terrain = cells.tile(cells.tiling().TileOf(first)).data();
    for (int i = 0, offset = Tiling::OffsetOf(first); i < count; ++i, offset += stride) {
      if (!visit(terrain[offset])) return false;
    }
    first = first + step * count;
    steps -= count;
  }
  return true;
}

}  // namespace wayline::server
