#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/grid/bit_grid.h"
#include "server/grid/step_length.h"
#include "server/index/build_budget.h"

namespace wayline::server {

using CornerId = std::uint32_t;

// For each open cell, the corners by which a shortest path can leave it or reach it.
class CornerLists {
 public:
  // A cell has two lists, of the corners above it and below it, because far more cells share a
  // half than a whole.
  struct Halves {
    std::uint32_t start[2] = {};
  };

  const Halves& HalvesOf(Cell cell) const { return halves_[cell.y * width_ + cell.x]; }
  const CornerId* Address(std::uint32_t start) const { return &lists_[start]; }
  std::span<const CornerId> List(std::uint32_t start) const {
    return {Address(start) + 1, lists_[start]};
  }
  std::size_t bytes() const {
    return halves_.size() * sizeof(Halves) + lists_.size() * sizeof(CornerId);
  }

 private:
  friend class CornerFinder;

  std::ptrdiff_t width_ = 0;
  std::vector<Halves> halves_;
  std::vector<CornerId> lists_;  // Each is its length, then its corners.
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

  // For strict diagonals, or for none. Empty if it is over the budget.
  static std::optional<CornerGraph> Build(const BitGrid& open, bool diagonals, BuildBudget& budget);

  std::vector<PackedCell> corners;
  std::vector<std::vector<Edge>> edges;  // By corner: those that it sees.
  CornerLists lists;                     // The corners that a cell sees; for a corner, itself.
};

}  // namespace wayline::server
