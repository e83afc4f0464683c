#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/corner_labels/corner_graph.h"
#include "server/index/corner_labels/labelling.h"
#include "server/index/large_vector.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {

// For each block of cells, the labels of all the corners that its cells see, merged.
// Nearby corners share most of their hubs, and an entry is kept only if it is some cell's best way
// to its hub. So a query reads one short run of memory for each end, not a label for each corner.
class BlockLabels {
 public:
  static constexpr int kHubBits = 20;
  static constexpr int kCornerBits = 12;
  static constexpr std::size_t kMaxEntries = 1 << 20;  // Of one block.

  struct VisibleCorner {
    bool IsSeenFrom(int bit) const { return (seen_from[bit / 32] >> bit % 32 & 1) != 0; }

    std::uint32_t seen_from[2];  // A bit for each cell of the block.
    PackedCell cell;
  };
  struct Entry {
    std::uint32_t corner : kCornerBits;  // Of the block's.
    std::uint32_t hub : kHubBits;
    std::uint32_t distance;  // From that corner.
    std::uint32_t waypoint;  // Where the way from that corner begins.
  };
  struct Label {
    std::span<const VisibleCorner> corners;
    std::span<const Entry> entries;
  };

  // Empty if it is over the budget, together with the waypoints, or a field is too narrow.
  static std::optional<BlockLabels> Build(const CornerGraph& graph, const Labelling& labelling,
                                          bool diagonals, BuildBudget& budget);

  int BlockOf(Cell cell) const { return blocks_.Of(cell); }
  Label LabelOf(Cell cell) const {
    const Start* start = &starts_[BlockOf(cell)];
    return {{corners_.data() + start[0].corner, corners_.data() + start[1].corner},
            {entries_.data() + start[0].entry, entries_.data() + start[1].entry}};
  }

  std::size_t bytes() const {
    return starts_.size() * sizeof(Start) + corners_.size() * sizeof(VisibleCorner) +
           entries_.size() * sizeof(Entry);
  }

 private:
  class Merger;
  struct Start {
    std::uint32_t corner;
    std::uint32_t entry;
  };

  Blocks blocks_;
  std::vector<Start> starts_;  // By block, and one more to end the last.
  LargeVector<VisibleCorner> corners_;
  LargeVector<Entry> entries_;
};

}  // namespace wayline::server
