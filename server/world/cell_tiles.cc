#include "server/world/cell_tiles.h"

#include <algorithm>

#include "server/world/counted.h"

namespace wayline::server {

Rect Tiling::Area(int tile) const {
  const int x = tile % across() * kTileSide;
  const int y = tile / across() * kTileSide;
  return {x, y, std::min(kTileSide, width - x), std::min(kTileSide, height - y)};
}

CellTiles::CellTiles(int width, int height, std::span<const TerrainId> cells)
    : CellTiles(Floors(width, height), cells, 0) {}

CellTiles::CellTiles(const Floors& floors, std::span<const TerrainId> cells, TerrainId gutter)
    : CellTiles({floors.width(), floors.sheet_height()}, Cut(floors, cells, gutter)) {}

CellTiles::CellTiles(Tiling tiling, Table table)
    : tiling_(tiling),
      table_(MakeCounted(std::move(table), tiling.count() * sizeof(std::shared_ptr<const Tile>))),
      tiles_(table_->tiles.data()) {}

CellTiles::Table CellTiles::Cut(const Floors& floors, std::span<const TerrainId> cells,
                                TerrainId gutter) {
  const Tiling tiling{floors.width(), floors.sheet_height()};
  const std::vector<TerrainId> gutter_row(tiling.width, gutter);
  const auto row = [&](int y) {
    if (floors.IsGutter(y)) return gutter_row.data();
    const auto [cell, floor] = floors.ToPlace({0, y});
    return &cells[static_cast<std::size_t>(floor * floors.height() + cell.y) * tiling.width];
  };
  Table table;
  table.counts[gutter] = (tiling.height - floors.count() * floors.height()) * tiling.width;
  for (const TerrainId terrain : cells) ++table.counts[terrain];
  std::array<std::shared_ptr<const Tile>, kMaxTerrains> plain_tiles;
  table.tiles.reserve(tiling.count());
  for (int number = 0; number < tiling.count(); ++number) {
    const Rect area = tiling.Area(number);
    const TerrainId* corner = row(area.y) + area.x;
    Tile tile;
    tile.fill(*corner);
    const Tile plain = tile;
    for (int y = 0; y < area.height; ++y) {
      std::copy_n(row(area.y + y) + area.x, area.width, &tile[y * kTileSide]);
    }
    if (tile != plain) {
      table.tiles.push_back(MakeCounted(tile));
      continue;
    }
    if (!plain_tiles[*corner]) plain_tiles[*corner] = MakeCounted(tile);
    table.tiles.push_back(plain_tiles[*corner]);
  }
  return table;
}

std::vector<TerrainId> CellTiles::Read(Rect area) const {
  std::vector<TerrainId> cells;
  cells.reserve(static_cast<std::size_t>(area.width) * area.height);
  const int end = area.x + area.width;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < end;) {
      const int run = std::min(kTileSide - x % kTileSide, end - x);
      const TerrainId* first = &tile(tiling_.TileOf({x, y}))[Tiling::OffsetOf({x, y})];
      cells.insert(cells.end(), first, first + run);
      x += run;
    }
  }
  return cells;
}

std::vector<int> CellTiles::TilesChangedSince(const CellTiles& other) const {
  std::vector<int> changed;
  for (int number = 0, count = tiling_.count(); number < count; ++number) {
    if (tiles_[number] != other.tiles_[number]) changed.push_back(number);
  }
  return changed;
}

bool CellTiles::SameCells(const CellTiles& other) const {
  return table_ == other.table_ ||
         (table_->counts == other.table_->counts &&
          std::ranges::equal(table_->tiles, other.table_->tiles,
                             [](const auto& a, const auto& b) { return a == b || *a == *b; }));
}

CellTiles::Editor::Editor(const CellTiles& original)
    : tiling_(original.tiling_), table_(*original.table_), copies_(tiling_.count()) {}

TerrainId CellTiles::Editor::At(Cell cell) const {
  return (*table_.tiles[tiling_.TileOf(cell)])[Tiling::OffsetOf(cell)];
}

void CellTiles::Editor::Set(Cell cell, TerrainId terrain) {
  const TerrainId before = At(cell);
  if (before == terrain) return;
  const int number = tiling_.TileOf(cell);
  if (copies_[number] == nullptr) {
    auto copy = MakeCounted(*table_.tiles[number]);
    copies_[number] = copy.get();
    table_.tiles[number] = std::move(copy);
  }
  (*copies_[number])[Tiling::OffsetOf(cell)] = terrain;
  --table_.counts[before];
  ++table_.counts[terrain];
}

void CellTiles::Editor::Fill(Rect area, TerrainId terrain) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) Set({x, y}, terrain);
  }
}

void CellTiles::Editor::Share(int number, std::shared_ptr<const Tile> tile) {
  const Rect area = tiling_.Area(number);
  const Tile& before = *table_.tiles[number];
  for (int y = 0; y < area.height; ++y) {
    for (int offset = y * kTileSide; offset < y * kTileSide + area.width; ++offset) {
      if (before[offset] == (*tile)[offset]) continue;
      --table_.counts[before[offset]];
      ++table_.counts[(*tile)[offset]];
    }
  }
  table_.tiles[number] = std::move(tile);
  copies_[number] = nullptr;
}

CellTiles CellTiles::Editor::Finish() && { return {tiling_, std::move(table_)}; }

}  // namespace wayline::server
