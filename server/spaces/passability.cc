#include "server/spaces/passability.h"

#include <algorithm>
#include <numeric>

#include "server/spaces/profile.h"

namespace wayline::server {
namespace {

static_assert(kMaxUnitSize <= kTileSide, "a unit must reach no further than the next tile");

// The 64 cells from a tile's left edge.
std::uint64_t LoadFromTileEdge(const BitGrid& grid, int x, int y) {
  const std::uint64_t* word = &grid.Row(y)[x / 64];
  return x % 64 == 0 ? word[0] : word[0] >> 32 | word[1] << 32;
}

void StoreTileRow(BitGrid& grid, int x, int y, std::uint32_t bits) {
  std::uint64_t& word = grid.Row(y)[x / 64];
  word = (word & ~(std::uint64_t{0xffffffff} << x % 64)) | std::uint64_t{bits} << x % 64;
}

// Swaps the off-diagonal halves of ever smaller squares.
void TransposeTile(std::array<std::uint32_t, kTileSide>& bits) {
  std::uint32_t low = 0x0000ffff;
  for (int half = 16; half > 0; half /= 2, low ^= low << half) {
    for (int y = 0; y < kTileSide; ++y) {
      if ((y & half) != 0) continue;
      const std::uint32_t differing = (bits[y] >> half ^ bits[y + half]) & low;
      bits[y] ^= differing << half;
      bits[y + half] ^= differing;
    }
  }
}

// A large unit's position depends on cells to its right and below.
std::vector<int> WithTilesLeftAndAbove(const std::vector<int>& tiles, int across) {
  std::vector<int> wider;
  for (const int tile : tiles) {
    for (const int in_row : {tile, tile - across}) {
      if (in_row < 0) continue;
      wider.push_back(in_row);
      if (in_row % across > 0) wider.push_back(in_row - 1);
    }
  }
  std::ranges::sort(wider);
  wider.erase(std::unique(wider.begin(), wider.end()), wider.end());
  return wider;
}

}  // namespace

Passability::Passability(const CellTiles& cells, const Rule& rule, const Passability* earlier)
    : cells_(cells), size_(rule.size) {
  std::vector<int> tiles;
  if (earlier != nullptr) {
    tiles = cells.TilesChangedSince(earlier->cells_);
    passable_cells_ = earlier->passable_cells_;
    rows_ = earlier->rows_;
    columns_ = earlier->columns_;
  } else {
    tiles.resize(cells.tiling().count());
    std::iota(tiles.begin(), tiles.end(), 0);
    rows_ = BitGrid(cells.width(), cells.height());
    columns_ = BitGrid(cells.height(), cells.width());
    if (size_ > 1) passable_cells_ = rows_;
  }
  for (const int tile : tiles) MarkPassable(rule, tile);
  if (size_ > 1) {
    tiles = WithTilesLeftAndAbove(tiles, cells.tiling().across());
    for (const int tile : tiles) MarkWhereUnitFits(tile);
  }
  for (const int tile : tiles) CopyToColumns(tile);
  regions_ = earlier != nullptr ? std::make_unique<Regions>(rows_, earlier->regions(), tiles)
                                : std::make_unique<Regions>(rows_, rule.through_corners);
}

void Passability::MarkPassable(const Rule& rule, int tile) {
  const Rect area = cells_.tiling().Area(tile);
  const CellTiles::Tile& terrain = cells_.tile(tile);
  for (int y = 0; y < area.height; ++y) {
    std::uint32_t bits = 0;
    for (int x = 0; x < area.width; ++x) {
      bits |= static_cast<std::uint32_t>(rule.passable[terrain[y * kTileSide + x]]) << x;
    }
    StoreTileRow(size_ == 1 ? rows_ : passable_cells_, area.x, area.y + y, bits);
  }
}

void Passability::MarkWhereUnitFits(int tile) {
  const Rect area = cells_.tiling().Area(tile);
  for (int y = area.y; y < area.y + area.height; ++y) {
    std::uint64_t tall_enough = y + size_ <= cells_.height() ? ~std::uint64_t{0} : 0;
    for (int i = 0; i < size_ && tall_enough != 0; ++i) {
      tall_enough &= LoadFromTileEdge(passable_cells_, area.x, y + i);
    }
    std::uint64_t fits = tall_enough;
    for (int i = 1; i < size_; ++i) fits &= tall_enough >> i;
    StoreTileRow(rows_, area.x, y, fits);
  }
}

void Passability::CopyToColumns(int tile) {
  const Rect area = cells_.tiling().Area(tile);
  std::array<std::uint32_t, kTileSide> bits = {};
  for (int y = 0; y < area.height; ++y) bits[y] = LoadFromTileEdge(rows_, area.x, area.y + y);
  TransposeTile(bits);
  for (int x = 0; x < area.width; ++x) StoreTileRow(columns_, area.y, area.x + x, bits[x]);
}

std::size_t Passability::bytes() const {
  return passable_cells_.bytes() + rows_.bytes() + columns_.bytes() + regions_->bytes();
}

}  // namespace wayline::server
