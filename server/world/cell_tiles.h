#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/world/cell.h"
#include "server/world/floors.h"
#include "server/world/legend.h"

namespace wayline::server {

inline constexpr int kTileSide = 32;
inline constexpr int kTileCells = kTileSide * kTileSide;

// How a map is cut into tiles, which are numbered row by row.
struct Tiling {
  int width = 0;  // In cells.
  int height = 0;

  constexpr int across() const { return (width + kTileSide - 1) / kTileSide; }
  constexpr int down() const { return (height + kTileSide - 1) / kTileSide; }
  constexpr int count() const { return across() * down(); }

  constexpr int TileOf(Cell cell) const { return (cell.y >> 5) * across() + (cell.x >> 5); }
  static constexpr int OffsetOf(Cell cell) { return (cell.y & 31) * kTileSide + (cell.x & 31); }
  // The tile's cells that are on the map.
  Rect Area(int tile) const;
};

// The terrain of every cell, in copy-on-write tiles. Immutable; a copy shares everything.
class CellTiles {
 public:
  using Tile = std::array<TerrainId, kTileCells>;
  class Editor;

  // `cells` holds width × height ids, row by row.
  CellTiles(int width, int height, std::span<const TerrainId> cells);
  // The sheet of several floors, which `cells` holds in turn. The gutters get `gutter`.
  CellTiles(const Floors& floors, std::span<const TerrainId> cells, TerrainId gutter);

  int width() const { return tiling_.width; }
  int height() const { return tiling_.height; }
  const Tiling& tiling() const { return tiling_; }
  bool Contains(Cell cell) const { return Rect{0, 0, width(), height()}.Contains(cell); }

  // `cell` must be on the map.
  TerrainId At(Cell cell) const { return tile(tiling_.TileOf(cell))[Tiling::OffsetOf(cell)]; }
  const Tile& tile(int number) const { return *tiles_[number]; }
  const std::shared_ptr<const Tile>& shared_tile(int number) const { return tiles_[number]; }
  // The ids in `area`, row by row. It must be on the map.
  std::vector<TerrainId> Read(Rect area) const;
  // How many cells hold the terrain.
  std::int64_t Count(TerrainId terrain) const { return table_->counts[terrain]; }

  // The tiles not shared with `other`, which must be of the same size.
  std::vector<int> TilesChangedSince(const CellTiles& other) const;
  // Whether every cell is as in `other`, likewise.
  bool SameCells(const CellTiles& other) const;

 private:
  struct Table {
    std::vector<std::shared_ptr<const Tile>> tiles;
    std::array<std::uint32_t, kMaxTerrains> counts = {};
  };

  CellTiles(Tiling tiling, Table table);
  static Table Cut(const Floors& floors, std::span<const TerrainId> cells, TerrainId gutter);

  Tiling tiling_;
  std::shared_ptr<const Table> table_;
  const std::shared_ptr<const Tile>* tiles_;  // Into `table_`, to spare searches one load.
};

// Makes a changed copy, which shares the tiles that it did not change.
class CellTiles::Editor {
 public:
  explicit Editor(const CellTiles& original);

  // The cell or area must be on the map.
  TerrainId At(Cell cell) const;
  void Set(Cell cell, TerrainId terrain);
  void Fill(Rect area, TerrainId terrain);
  // Takes a whole tile from another CellTiles, without copying it.
  void Share(int number, std::shared_ptr<const Tile> tile);

  CellTiles Finish() &&;

 private:
  Tiling tiling_;
  Table table_;
  std::vector<Tile*> copies_;  // By tile; null while it is still the original's.
};

}  // namespace wayline::server
