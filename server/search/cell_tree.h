#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "server/search/chart.h"

namespace wayline::server {

// Finds the nearest of a set of cells in about logarithmic time: a k-d tree of their points on a
// chart. A few cells are just scanned, and then nothing is allocated.
class CellTree {
 public:
  CellTree(const Chart& chart, std::span<const Cell> cells) {
    entries_.reserve(cells.size());
    for (const Cell cell : cells) entries_.push_back({chart.PointOf(cell), cell});
    if (cells.size() > kLeafCells) Split(1, entries_);
  }

  // The least measure(dx, dy) from a box to a cell that `accept` takes, if that is below `limit`,
  // or else `limit`. `measure` must not fall as either distance grows.
  template <typename Measure, typename Accept>
  double Least(const Box& from, const Measure& measure, double limit, Accept accept) const {
    const auto distance = [&](const Box& box) { return MeasureGap(from, box, measure); };
    if (boxes_.empty()) return Scan(entries_, distance, limit, accept);
    return Descend(1, entries_, distance, limit, accept);
  }

  template <typename Measure>
  double Least(const Box& from, const Measure& measure) const {
    return Least(from, measure, std::numeric_limits<double>::infinity(), [](Cell) { return true; });
  }

 private:
  static constexpr std::size_t kLeafCells = 6;
  struct Entry {
    Cell point;
    Cell cell;
  };

  void Split(std::size_t node, std::span<Entry> entries);

  template <typename Distance, typename Accept>
  static double Scan(std::span<const Entry> entries, const Distance& distance, double least,
                     const Accept& accept) {
    for (const Entry& entry : entries) {
      const double here = distance(Box::Of(entry.point));
      if (here < least && accept(entry.cell)) least = here;
    }
    return least;
  }

  template <typename Distance, typename Accept>
  double Descend(std::size_t node, std::span<const Entry> entries, const Distance& distance,
                 double least, const Accept& accept) const {
    if (entries.size() <= kLeafCells) return Scan(entries, distance, least, accept);
    struct Half {
      std::size_t node;
      std::span<const Entry> entries;
      double bound;
    };
    const std::size_t half = entries.size() / 2;
    Half near = {2 * node, entries.first(half), distance(boxes_[2 * node])};
    Half far = {2 * node + 1, entries.subspan(half), distance(boxes_[2 * node + 1])};
    if (far.bound < near.bound) std::swap(near, far);
    if (near.bound < least) least = Descend(near.node, near.entries, distance, least, accept);
    if (far.bound < least) least = Descend(far.node, far.entries, distance, least, accept);
    return least;
  }

  absl::InlinedVector<Entry, kLeafCells> entries_;
  std::vector<Box> boxes_;  // Node n has the children 2n and 2n + 1, with half of its cells each.
};

}  // namespace wayline::server
