#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/spaces/bit_grid.h"
#include "server/spaces/packed_cell.h"
#include "server/spaces/square/step_length.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

using CornerId = std::uint32_t;

// How a map is cut into squares of 8 × 8 cells, which are numbered row by row. A bit of a word can
// stand for each cell of one.
struct Blocks {
  static constexpr int kSide = 8;
  static constexpr int kCells = kSide * kSide;

  Blocks() = default;
  explicit Blocks(const BitGrid& grid)
      : across((grid.width() + kSide - 1) / kSide), down((grid.height() + kSide - 1) / kSide) {}

  int count() const { return across * down; }
  int Of(Cell cell) const { return (cell.y >> 3) * across + (cell.x >> 3); }
  static int BitOf(Cell cell) { return (cell.y & 7) * kSide + (cell.x & 7); }
  Cell OriginOf(int block) const { return Cell{block % across, block / across} * kSide; }

  int across = 0;
  int down = 0;
};

// The subgoal graph of Uras, Koenig and Hernández. A corner is an open cell diagonally beside a
// wall's convex corner. Two cells see each other if every path between them that would be shortest
// on an empty map is clear and passes no other corner. Between any two connected cells some
// shortest path is a chain of such hops.
struct CornerGraph {
  struct Edge {
    CornerId to;
    std::uint32_t length;
  };

  struct Sighting {
    CornerId corner;
    std::uint64_t seen_from;  // A bit for each cell of a block. A corner's cell sees only itself.
  };

  // For strict diagonals, or for none. Empty if it is over the budget.
  static std::optional<CornerGraph> Build(const BitGrid& open, bool diagonals, BuildBudget& budget);

  std::vector<PackedCell> corners;
  std::vector<std::vector<Edge>> edges;  // By corner: those that it sees.
  Blocks blocks;
  std::vector<std::vector<Sighting>> sightings;  // By block.
  MemoryCharge charge{MemoryUse::kDerived};
};

}  // namespace wayline::server
