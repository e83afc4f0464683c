#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "server/index/build_budget.h"
#include "server/index/large_vector.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// The cost from every cell to a few landmarks and back, from which the triangle inequality gives A*
// a far better estimate than distance does (Goldberg and Harrelson's ALT). For any costs and any
// diagonal rule. The landmarks lie around the edge of the largest region.
class Landmarks {
 public:
  static constexpr int kMaxLandmarks = 16;
  // Two landmarks: for each, the cost to it and minus the cost from it. Costs are whole numbers of
  // a small unit, which floats subtract exactly, and every x86-64 has floats in fours.
  using Pair [[gnu::vector_size(16)]] = float;

  // What Estimate needs to know of some goals.
  struct Destination {
    Pair pairs[kMaxLandmarks / 2];
  };

  // With as many landmarks as fit the budget's memory. Null if two do not, or time runs out.
  static std::unique_ptr<const Landmarks> Build(const MapView& view, BuildBudget& budget);

  // Whether estimates from this open position are any better than 0.
  bool Covers(const MapView& view, Cell position) const {
    return view.Reaches(position, first_landmark_);
  }

  Destination Toward(std::span<const Cell> goals) const;

  // A consistent lower bound on the cost to the nearest of the goals. Cells count row by row.
  double Estimate(std::ptrdiff_t cell, const Destination& destination) const {
    const Pair* row = RowOf(cell);
    Pair most = {};
    for (int i = 0; i < pairs_; ++i) {
      const Pair bound = row[i] - destination.pairs[i];
      most = most > bound ? most : bound;
    }
    return std::max(std::max(most[0], most[1]), std::max(most[2], most[3])) * unit_;
  }

  [[gnu::always_inline]] void Prefetch(std::ptrdiff_t cell) const {
    __builtin_prefetch(RowOf(cell));
    __builtin_prefetch(RowOf(cell) + pairs_ - 1);
  }

  std::size_t bytes() const { return lines_.size() * sizeof(CacheLine); }

 private:
  struct alignas(64) CacheLine {
    Pair pairs[4];
  };

  const Pair* RowOf(std::ptrdiff_t cell) const {
    return reinterpret_cast<const Pair*>(lines_.data()) + cell * pairs_;
  }

  std::ptrdiff_t width_ = 0;
  int pairs_ = 0;  // For each cell.
  double unit_ = 0;
  Cell first_landmark_;
  LargeVector<CacheLine> lines_;
};

}  // namespace wayline::server
