#include "server/spaces/regions.h"

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "server/spaces/disjoint_sets.h"

namespace wayline::server {
namespace {

constexpr int kLast = kTileSide - 1;
using TileBits = std::array<std::uint32_t, kTileSide>;

// Moves the part around `seed` from `unlabelled` to `labels`.
void FloodPart(Cell seed, std::uint16_t label, const Lattice& touching, TileBits& unlabelled,
               std::vector<std::uint16_t>& labels) {
  std::array<Cell, kTileCells> stack;
  int depth = 0;
  const auto claim = [&](Cell cell) {
    if (((cell.x | cell.y) & ~kLast) != 0 || (unlabelled[cell.y] >> cell.x & 1) == 0) return;
    unlabelled[cell.y] ^= 1U << cell.x;
    labels[Tiling::OffsetOf(cell)] = label;
    stack[depth++] = cell;
  };
  claim(seed);
  while (depth > 0) {
    const Cell cell = stack[--depth];
    ForEachDirection(touching.Neighbours(cell), [&](int way) { claim(cell + kSteps[way]); });
  }
}

// Bit i is set where an edge's label differs from the one before it, eight labels at a time.
std::uint32_t RunStarts(const std::array<std::uint8_t, kTileSide>& edge) {
  constexpr std::uint64_t kLowSeven = 0x7f7f7f7f7f7f7f7f;
  constexpr std::uint64_t kGatherTopBits = 0x0002040810204081;
  std::uint32_t starts = 0;
  std::uint64_t previous = 0;
  for (int first = 0; first < kTileSide; first += 8) {
    std::uint64_t labels = 0;
    std::memcpy(&labels, &edge[first], sizeof labels);
    labels = le64toh(labels);
    const std::uint64_t changes = labels ^ (labels << 8 | previous);
    const std::uint64_t nonzero = (((changes & kLowSeven) + kLowSeven) | changes) & ~kLowSeven;
    starts |= static_cast<std::uint32_t>(nonzero * kGatherTopBits >> 56) << first;
    previous = labels >> 56;
  }
  return starts;
}

}  // namespace

Regions::Regions(const BitGrid& open, const Lattice& touching)
    : tiling_{open.width(), open.height()}, touching_(touching), tiles_(tiling_.count()) {
  for (int number = 0; number < tiling_.count(); ++number) Relabel(open, number);
  Join();
}

Regions::Regions(const BitGrid& open, const Regions& earlier, std::span<const int> changed)
    : Regions(earlier) {
  bool edges_differ = false;
  for (const int number : changed) {
    Relabel(open, number);
    edges_differ |= tiles_[number]->edges != earlier.tiles_[number]->edges;
  }
  if (edges_differ) Join();
}

Regions::Tile Regions::Label(TileBits unlabelled, const Lattice& touching) {
  Tile tile;
  std::vector<std::uint16_t> labels(kTileCells);
  std::uint16_t parts = 0;
  const auto label_of = [&](Cell cell) {
    if ((unlabelled[cell.y] >> cell.x & 1) != 0) {
      FloodPart(cell, ++parts, touching, unlabelled, labels);
    }
    return labels[Tiling::OffsetOf(cell)];
  };
  for (int i = 0; i < kTileSide; ++i) {
    tile.edges[kTop][i] = label_of({i, 0});
    tile.edges[kBottom][i] = label_of({i, kLast});
    tile.edges[kLeft][i] = label_of({0, i});
    tile.edges[kRight][i] = label_of({kLast, i});
  }
  tile.edge_parts = parts;
  for (int y = 0; y < kTileSide; ++y) {
    while (unlabelled[y] != 0) label_of({std::countr_zero(unlabelled[y]), y});
  }
  if (parts > 1) tile.labels = std::move(labels);
  return tile;
}

void Regions::Relabel(const BitGrid& open, int number) {
  static const TileBits kAllOpen = [] {
    TileBits bits;
    bits.fill(~0U);
    return bits;
  }();
  static const auto kOpenTile = std::make_shared<const Tile>(Label(kAllOpen, touching_));
  static const auto kBlockedTile = std::make_shared<const Tile>();

  const Rect area = tiling_.Area(number);
  TileBits bits = {};
  for (int y = 0; y < area.height; ++y) bits[y] = open.Row(area.y + y)[area.x / 64] >> area.x % 64;
  if (bits == kAllOpen) {
    tiles_[number] = kOpenTile;
  } else if (bits == TileBits{}) {
    tiles_[number] = kBlockedTile;
  } else {
    Tile tile = Label(bits, touching_);
    tile.charge.Resize(sizeof(Tile) + tile.labels.size() * sizeof(std::uint16_t));
    tiles_[number] = std::make_shared<const Tile>(std::move(tile));
  }
}

void Regions::Join() {
  Joins joins;
  Id parts = 0;
  joins.first.reserve(tiles_.size());
  for (const auto& tile : tiles_) {
    joins.first.push_back(parts);
    parts += tile->edge_parts;
  }
  DisjointSets joined;
  joined.Add(parts);

  const auto unite = [&](int tile, Id label, int other_tile, Id other_label) {
    if (label == 0 || other_label == 0) return;
    joined.Unite(joins.first[tile] + label - 1, joins.first[other_tile] + other_label - 1);
  };
  // `cell` is within a tile. All tiles begin at even coordinates, so it does not matter which.
  const auto touches = [&](Cell cell, Cell step) {
    return (touching_.Neighbours(cell) >> DirectionOf(step) & 1) != 0;
  };
  const bool any_diagonals = std::popcount(touching_.Neighbours({})) > 4;
  const auto unite_edges = [&](int tile, Side side, int other_tile, Side other_side) {
    const auto& ours = tiles_[tile]->edges[side];
    const auto& theirs = tiles_[other_tile]->edges[other_side];
    const Cell along = side == kRight ? Cell{0, 1} : Cell{1, 0};
    const Cell outward = {along.y, along.x};
    for (std::uint32_t starts = RunStarts(ours) | RunStarts(theirs); starts != 0;
         starts &= starts - 1) {
      const int i = std::countr_zero(starts);
      unite(tile, ours[i], other_tile, theirs[i]);
      if (i == 0 || !any_diagonals) continue;
      const Cell cell = outward * kLast + along * i;
      if (touches(cell, outward - along)) unite(tile, ours[i], other_tile, theirs[i - 1]);
      if (touches(cell - along, outward + along)) unite(tile, ours[i - 1], other_tile, theirs[i]);
    }
  };
  const int across = tiling_.across();
  for (int tile = 0, count = tiling_.count(); tile < count; ++tile) {
    const int column = tile % across;
    const int below = tile + across;
    if (constexpr int kAhead = 8; below + kAhead < count) {
      for (const auto& edge : tiles_[below + kAhead]->edges) __builtin_prefetch(&edge);
    }
    if (column + 1 < across) unite_edges(tile, kRight, tile + 1, kLeft);
    if (below >= count) continue;
    unite_edges(tile, kBottom, below, kTop);
    if (!any_diagonals) continue;
    const auto& bottom = tiles_[tile]->edges[kBottom];
    if (column > 0 && touches({0, kLast}, {-1, 1})) {
      unite(tile, bottom[0], below - 1, tiles_[below - 1]->edges[kTop][kLast]);
    }
    if (column + 1 < across && touches({kLast, kLast}, {1, 1})) {
      unite(tile, bottom[kLast], below + 1, tiles_[below + 1]->edges[kTop][0]);
    }
  }
  joins.root = std::move(joined).Roots();
  joins.charge.Resize((joins.first.size() + joins.root.size()) * sizeof(Id));
  joins_ = std::make_shared<const Joins>(std::move(joins));
}

}  // namespace wayline::server
