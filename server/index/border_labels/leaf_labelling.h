#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "server/index/border_labels/side_labels.h"
#include "server/index/build_budget.h"
#include "server/index/overlay/tile_levels.h"

namespace wayline::server::overlay {

// Labels under which, for any two nodes, some hub on a shortest way from the first to the second is
// known both to the first's leaf, going out, and to the second's, coming in.
template <typename Cost>
struct LeafLabelling {
  // Empty if the budget refuses.
  static std::optional<LeafLabelling> Build(const MapView& view, const TileLevels<Cost>& levels,
                                            BuildBudget& budget);

  // Of the leaf that owns a cell.
  int LeafNumber(Cell cell) const { return LeafOf(cell).y * leaves_across + LeafOf(cell).x; }
  Cell CornerOf(int leaf) const {
    return Cell{leaf % leaves_across, leaf / leaves_across} * kLeafSide;
  }

  CostScale<Cost> scale;
  int leaves_across = 0;
  std::vector<std::shared_ptr<const Leaf<Cost>>> leaves;  // The overlay's, by number.
  SideLabels<Cost> to_hubs;
  SideLabels<Cost> from_hubs;
  std::size_t hubs = 0;
};

}  // namespace wayline::server::overlay
