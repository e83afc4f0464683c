#include "server/spaces/passability.h"

#include <algorithm>
#include <numeric>

#include "server/spaces/hex/footprint.h"
#include "server/spaces/profile.h"

namespace wayline::server {
namespace {

static_assert(kMaxUnitSize <= kTileSide, "a unit must reach no further than the next tile");

// The 64 cells from `x`, which is on the grid or in the word of margin to its left.
std::uint64_t LoadFrom(const BitGrid& grid, int x, int y) {
  const std::uint64_t* word = &grid.Row(y)[x >> 6];
  const int shift = x & 63;
  return shift == 0 ? word[0] : word[0] >> shift | word[1] << (64 - shift);
}

// Keeps the bits that begin a run of `length` set bits.
std::uint64_t StartsOfRuns(std::uint64_t bits, int length) {
  for (int known = 1; known < length; known *= 2) bits &= bits >> std::min(known, length - known);
  return bits;
}

// For each of the 32 positions from `first`: whether all of the footprint there is passable.
std::uint32_t WhereFootprintFits(const BitGrid& passable, std::span<const FootprintRow> footprint,
                                 Cell first) {
  std::uint32_t fits = ~0U;
  for (const auto [dy, first_dx, last_dx] : footprint) {
    const int y = first.y + dy;
    if (fits == 0 || y < 0 || y >= passable.height()) return 0;
    fits &= StartsOfRuns(LoadFrom(passable, first.x + first_dx, y), 1 - first_dx) &
            StartsOfRuns(LoadFrom(passable, first.x, y), 1 + last_dx);
  }
  return fits;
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

// The tiles whose positions depend on these tiles' cells. A large unit covers cells to its right
// and below, and on hexes all around.
std::vector<int> TilesThatDependOn(const std::vector<int>& tiles, const Tiling& tiling, bool hex) {
  const Rect all = {0, 0, tiling.across(), tiling.down()};
  const int last = hex ? 1 : 0;
  std::vector<int> wider;
  for (const int tile : tiles) {
    for (int dy = -1; dy <= last; ++dy) {
      for (int dx = -1; dx <= last; ++dx) {
        const Cell beside = {tile % all.width + dx, tile / all.width + dy};
        if (all.Contains(beside)) wider.push_back(beside.y * all.width + beside.x);
      }
    }
  }
  std::ranges::sort(wider);
  wider.erase(std::unique(wider.begin(), wider.end()), wider.end());
  return wider;
}

}  // namespace

Passability::Passability(const MapContent& content, const Rule& rule, const Passability* earlier)
    : cells_(content.cells()), size_(rule.size) {
  const CellTiles& cells = content.cells();
  // A diagonal step that needs an open cell beside it joins nothing that is not joined already.
  const Lattice touching(content.topology(),
                         rule.through_corners ? Diagonal::kAlways : Diagonal::kNone);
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
  for (const int tile : tiles) MarkPassable(rule, content.floors(), tile);
  if (size_ > 1) {
    tiles = TilesThatDependOn(tiles, cells.tiling(), touching.hex());
    if (touching.hex()) {
      MarkWhereHexUnitFits(touching, tiles);
    } else {
      for (const int tile : tiles) MarkWhereSquareUnitFits(tile);
    }
  }
  for (const int tile : tiles) CopyToColumns(tile);
  regions_ = earlier != nullptr ? std::make_unique<Regions>(rows_, earlier->regions(), tiles)
                                : std::make_unique<Regions>(rows_, touching);
}

void Passability::MarkPassable(const Rule& rule, const Floors& floors, int tile) {
  const Rect area = cells_.tiling().Area(tile);
  const CellTiles::Tile& terrain = cells_.tile(tile);
  // A floor begins with a tile, so only a tile's last rows can be a gutter. They stay closed.
  for (int y = 0; y < area.height && !floors.IsGutter(area.y + y); ++y) {
    std::uint32_t bits = 0;
    for (int x = 0; x < area.width; ++x) {
      bits |= static_cast<std::uint32_t>(rule.passable[terrain[y * kTileSide + x]]) << x;
    }
    StoreTileRow(size_ == 1 ? rows_ : passable_cells_, area.x, area.y + y, bits);
  }
}

void Passability::MarkWhereSquareUnitFits(int tile) {
  const Rect area = cells_.tiling().Area(tile);
  for (int y = area.y; y < area.y + area.height; ++y) {
    std::uint64_t tall_enough = y + size_ <= cells_.height() ? ~std::uint64_t{0} : 0;
    for (int i = 0; i < size_ && tall_enough != 0; ++i) {
      tall_enough &= LoadFrom(passable_cells_, area.x, y + i);
    }
    StoreTileRow(rows_, area.x, y, StartsOfRuns(tall_enough, size_));
  }
}

void Passability::MarkWhereHexUnitFits(const Lattice& lattice, std::span<const int> tiles) {
  constexpr std::uint32_t kEvenColumns = 0x55555555;
  const std::array<Footprint, 2> footprints = HexFootprints(lattice, size_);
  for (const int tile : tiles) {
    const Rect area = cells_.tiling().Area(tile);
    for (int y = area.y; y < area.y + area.height; ++y) {
      const auto fits = [&](int column) {
        const Footprint& footprint = footprints[lattice.IsShifted({column, y}) ? 1 : 0];
        return WhereFootprintFits(passable_cells_, footprint, {area.x, y});
      };
      StoreTileRow(rows_, area.x, y,
                   lattice.shifts_columns() ? (fits(0) & kEvenColumns) | (fits(1) & ~kEvenColumns)
                                            : fits(0));
    }
  }
}

void Passability::CopyToColumns(int tile) {
  const Rect area = cells_.tiling().Area(tile);
  std::array<std::uint32_t, kTileSide> bits = {};
  for (int y = 0; y < area.height; ++y) bits[y] = LoadFrom(rows_, area.x, area.y + y);
  TransposeTile(bits);
  for (int x = 0; x < area.width; ++x) StoreTileRow(columns_, area.y, area.x + x, bits[x]);
}

std::size_t Passability::bytes() const {
  return passable_cells_.bytes() + rows_.bytes() + columns_.bytes() + regions_->bytes();
}

}  // namespace wayline::server
