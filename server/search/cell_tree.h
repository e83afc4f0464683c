#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "server/world/cell.h"

namespace wayline::server {

// Finds the nearest of a set of cells in about logarithmic time: a k-d tree. A few cells are just
// scanned, and then nothing is allocated.
class CellTree {
 public:
  // Distances run from the square between a position and `extent` cells right of and below it.
  // `cells`, which may be anywhere, must outlive this.
  CellTree(std::span<const Cell> cells, int extent) : given_(cells), extent_(extent) {
    if (cells.size() > kLeafCells) Build();
  }

  // The least measure(dx, dy) from `position` to a cell that `accept` takes, if that is below
  // `limit`, or else `limit`. `measure` must not fall as either distance grows.
  template <typename Measure, typename Accept>
  double Least(Cell position, Measure measure, double limit, Accept accept) const {
    const auto distance = [&](const Box& box) {
      return measure(Gap(position.x, box.low.x, box.high.x),
                     Gap(position.y, box.low.y, box.high.y));
    };
    if (boxes_.empty()) return Scan(given_, distance, limit, accept);
    return Descend(1, sorted_, distance, limit, accept);
  }

  template <typename Measure>
  double Least(Cell position, Measure measure) const {
    return Least(position, measure, std::numeric_limits<double>::infinity(),
                 [](Cell) { return true; });
  }

  static constexpr auto kSquared = [](double dx, double dy) { return dx * dx + dy * dy; };

 private:
  static constexpr std::size_t kLeafCells = 6;
  struct Box {
    Cell low;
    Cell high;
  };

  void Build();
  void Split(std::size_t node, std::span<Cell> cells);

  double Gap(double position, double low, double high) const {
    return std::max(0.0, std::max(low - position - extent_, position - high));
  }

  template <typename Distance, typename Accept>
  static double Scan(std::span<const Cell> cells, const Distance& distance, double least,
                     const Accept& accept) {
    for (const Cell cell : cells) {
      const double here = distance(Box{cell, cell});
      if (here < least && accept(cell)) least = here;
    }
    return least;
  }

  template <typename Distance, typename Accept>
  double Descend(std::size_t node, std::span<const Cell> cells, const Distance& distance,
                 double least, const Accept& accept) const {
    if (cells.size() <= kLeafCells) return Scan(cells, distance, least, accept);
    struct Half {
      std::size_t node;
      std::span<const Cell> cells;
      double bound;
    };
    Half near = {2 * node, cells.first(cells.size() / 2), distance(boxes_[2 * node])};
    Half far = {2 * node + 1, cells.subspan(cells.size() / 2), distance(boxes_[2 * node + 1])};
    if (far.bound < near.bound) std::swap(near, far);
    if (near.bound < least) least = Descend(near.node, near.cells, distance, least, accept);
    if (far.bound < least) least = Descend(far.node, far.cells, distance, least, accept);
    return least;
  }

  std::span<const Cell> given_;
  double extent_;
  std::vector<Cell> sorted_;
  std::vector<Box> boxes_;  // Node n has the children 2n and 2n + 1, with half of its cells each.
};

}  // namespace wayline::server
