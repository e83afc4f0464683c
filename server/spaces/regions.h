#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/spaces/bit_grid.h"
#include "server/spaces/lattice.h"
#include "server/world/cell_tiles.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// Which open positions can reach each other. Each tile labels its own parts, and a small table
// joins the parts that touch across tile edges. So an edit relabels only its tiles, and rebuilds
// the table only if one of their edges came out differently.
class Regions {
 public:
  using Id = std::uint32_t;

  // Two open positions are connected if they are neighbours in `touching`.
  Regions(const BitGrid& open, const Lattice& touching);
  // `open` differs from the grid of `earlier` only in the `changed` tiles.
  Regions(const BitGrid& open, const Regions& earlier, std::span<const int> changed);

  // Equal for two positions exactly when steps on foot join them. `cell` must be open.
  Id Of(Cell cell) const {
    const int number = tiling_.TileOf(cell);
    const Tile& tile = *tiles_[number];
    const Id label = tile.labels.empty() ? 1 : tile.labels[Tiling::OffsetOf(cell)];
    if (label > tile.edge_parts) return kEnclosed + number * kTileCells + label;
    return joins_->root[joins_->first[number] + label - 1];
  }

  // Of its table of tiles. They and the joins may be shared, so each carries its own charge.
  std::size_t bytes() const { return tiles_.size() * sizeof(tiles_[0]); }

 private:
  static constexpr Id kEnclosed = Id{1} << 31;  // Marks a part that touches no edge of its tile.
  enum Side { kTop, kBottom, kLeft, kRight };

  // Parts are labelled from 1, those at the edges first and in the order that `edges` meets them.
  struct Tile {
    Id edge_parts = 0;
    std::vector<std::uint16_t> labels;  // By cell; empty if there is at most one part.
    std::array<std::array<std::uint8_t, kTileSide>, 4> edges = {};  // By side; 0 is blocked.
    MemoryCharge charge{MemoryUse::kDerived};
  };
  struct Joins {
    std::vector<Id> first;  // By tile: where its edge parts begin in `root`.
    std::vector<Id> root;
    MemoryCharge charge{MemoryUse::kDerived};
  };

  static Tile Label(std::array<std::uint32_t, kTileSide> unlabelled, const Lattice& touching);
  void Relabel(const BitGrid& open, int number);
  void Join();

  Tiling tiling_;
  Lattice touching_;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  std::shared_ptr<const Joins> joins_;
};

}  // namespace wayline::server
