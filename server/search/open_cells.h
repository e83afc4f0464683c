#pragma once

#include <array>
#include <optional>

#include "server/search/query.h"
#include "server/search/workspace.h"
#include "server/spaces/hex/footprint.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// A view's bitmaps with one query's avoided cells blocked, for as long as this lives. The worker
// keeps a copy of the bitmaps of the last few views, marks the cells there and restores them
// afterwards, so the work follows the number of cells. At most two at a time for each workspace,
// and then for the same cells.
class OpenCells {
 public:
  // Ignores cells that are off the map or under a unit at `start`.
  OpenCells(const MapView& view, Avoid avoid, std::optional<Cell> start, Workspace& workspace)
      : view_(view), avoid_(avoid) {
    if (!avoid.empty()) Block(start, workspace);
  }
  ~OpenCells() {
    if (copy_ != nullptr && --copy_->users == 0) Restore();
  }
  OpenCells(const OpenCells&) = delete;
  OpenCells& operator=(const OpenCells&) = delete;

  // Whether the bitmaps differ from the view's.
  bool avoiding() const { return copy_ != nullptr; }
  Avoid avoided() const { return avoid_; }

  // As in Passability. Only searches of squares read columns, so hexes are not marked there.
  const BitGrid& rows() const { return avoiding() ? copy_->rows : view_.open(); }
  const BitGrid& columns() const {
    return avoiding() ? copy_->columns : view_.passability().columns();
  }
  const BitGrid& passable_cells() const {
    if (!avoiding()) return view_.passability().passable_cells();
    return view_.unit_size() == 1 ? copy_->rows : copy_->passable_cells;
  }

 private:
  struct Bitmaps {
    BitGrid rows;
    BitGrid columns;
    BitGrid passable_cells;  // Empty at size 1.
    int users = 0;           // The marks stay until the last has gone.
  };
  class Copies;

  void Block(std::optional<Cell> start, Workspace& workspace);
  void Restore();
  // Blocks the cell and each position from which the unit would cover it, or puts them back.
  void Mark(Cell cell, bool blocked);
  void MarkAroundSquare(Cell cell, bool blocked);
  void MarkAroundHex(Cell cell, bool blocked);

  const MapView& view_;
  Avoid avoid_;
  Bitmaps* copy_ = nullptr;
  std::array<Footprint, 2> footprints_;  // Of a hex unit.
};

}  // namespace wayline::server
