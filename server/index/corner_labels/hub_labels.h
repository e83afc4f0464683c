#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/corner_labels/block_labels.h"
#include "server/index/corner_labels/labelling.h"
#include "server/index/corner_labels/ranked_way.h"
#include "server/index/large_vector.h"
#include "server/search/budget.h"
#include "server/search/cost_table.h"
#include "server/spaces/map_view.h"
#include "server/spaces/passability.h"

namespace wayline::server {

// Shortest paths on plain ground with no search. A path is either direct, or runs through the best
// hub that the labels of its two ends share.
class HubLabels {
 public:
  // One worker's, for any labels.
  class Scratch {
    friend class HubLabels;

    std::vector<RankedWay> from_start_;  // By hub, through the start's label.
    int round_ = 0;                      // Of the latest lookup.
    std::vector<RankedWay> to_corners_;  // These two by visible corner.
    std::vector<RankedWay> start_to_corners_;
    std::vector<Cell> goals_;
    std::vector<Cell> stops_;
  };

  // For strict diagonals, or for none. Null if it is over the budget.
  static std::unique_ptr<const HubLabels> Build(const BitGrid& open, bool diagonals,
                                                BuildBudget& budget);

  // Overwrites `path` with a shortest path to the nearest of `goals`, as runs, some of which may be
  // empty. The goals are open positions. False if none can be reached.
  bool FindPath(const Passability& ground, Cell start, std::span<const Cell> goals,
                Scratch& scratch, std::vector<Cell>& path) const;

  // As Index::FindCosts.
  void FindCosts(const MapView& view, Budget& budget, CostTable& table) const;

  // Starts to load the label of a position on the map.
  void Prefetch(Cell position) const;

  // The corners through which an open position's label leads.
  std::vector<Cell> CornersSeenFrom(Cell position) const;

  std::size_t bytes() const {
    return labels_.bytes() + waypoints_.size() * sizeof(Labelling::Waypoint);
  }

 private:
  template <bool Diagonals>
  class Lookup;

  bool diagonals_ = true;
  std::size_t hubs_ = 0;
  BlockLabels labels_;
  LargeVector<Labelling::Waypoint> waypoints_;
};

}  // namespace wayline::server
