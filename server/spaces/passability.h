#pragma once

#include <array>
#include <memory>
#include <span>

#include "server/spaces/bit_grid.h"
#include "server/spaces/regions.h"
#include "server/world/cell_tiles.h"
#include "server/world/derived_cache.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// Where a kind of unit can stand, and which of those positions are connected. It does not depend
// on costs, so profiles that differ only in them share one.
class Passability : public Derived {
 public:
  struct Rule {
    std::array<bool, kMaxTerrains> passable = {};
    int size = 1;
    bool through_corners = false;
  };

  // `earlier`, if not null, was built by the same rule for an earlier state of `content`.
  Passability(const MapContent& content, const Rule& rule, const Passability* earlier);

  // Open positions.
  const BitGrid& rows() const { return rows_; }
  // The same with x and y swapped, for scanning up and down.
  const BitGrid& columns() const { return columns_; }
  // Passable cells, whatever the unit's size.
  const BitGrid& passable_cells() const { return size_ == 1 ? rows_ : passable_cells_; }
  const Regions& regions() const { return *regions_; }

  std::size_t bytes() const override;

 private:
  void MarkPassable(const Rule& rule, const Floors& floors, int tile);
  void MarkWhereSquareUnitFits(int tile);
  void MarkWhereHexUnitFits(const Lattice& lattice, std::span<const int> tiles);
  void CopyToColumns(int tile);

  CellTiles cells_;
  int size_;
  BitGrid passable_cells_;  // Empty at size 1.
  BitGrid rows_;
  BitGrid columns_;
  std::unique_ptr<const Regions> regions_;
};

}  // namespace wayline::server
