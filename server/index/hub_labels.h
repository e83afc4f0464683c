#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/grid/passability.h"
#include "server/index/build_budget.h"
#include "server/index/corner_graph.h"
#include "server/index/labelling.h"

namespace wayline::server {

// Shortest paths on plain ground with no search: the best hub shared by a corner that the start
// sees and a corner that the goal sees.
class HubLabels {
 public:
  // One worker's, for any labels.
  class Scratch {
    friend class HubLabels;

    struct Door {
      CornerId corner;
      std::uint32_t distance;
    };

    // By hub. From the top bit down: the query, the distance from the start, and the start's door.
    // Queries count down, so what an earlier one left loses every comparison.
    std::vector<std::uint64_t> from_start_;
    std::vector<std::uint64_t> by_corner_;  // The same, for the corners that goals see.
    std::uint64_t query_ = 0;
    std::vector<Door> start_doors_;
    std::vector<Door> goal_doors_;
    std::vector<Cell> corners_;
  };

  // For strict diagonals, or for none. Null if it is over the budget.
  static std::unique_ptr<const HubLabels> Build(const BitGrid& open, bool diagonals,
                                                BuildBudget& budget);

  // Overwrites `path` with the turning points of a shortest path to the nearest of `goals`, which
  // are open positions other than `start`. False if none can be reached.
  bool FindPath(const Passability& ground, Cell start, std::span<const Cell> goals,
                Scratch& scratch, std::vector<Cell>& path) const;

  std::vector<Cell> CornersSeenFrom(Cell position) const;

  // Asks the processor to load what FindPath will first read about a cell on the map.
  void Prefetch(Cell cell) const { __builtin_prefetch(&lists_.HalvesOf(cell)); }

  std::size_t bytes() const;

 private:
  using Door = Scratch::Door;
  struct Corner {
    PackedCell cell;
    std::uint32_t first_entry;  // Its label ends where the next corner's begins.
  };

  std::span<const Labelling::Entry> LabelOf(CornerId corner) const {
    return {entries_.data() + corners_[corner].first_entry,
            entries_.data() + corners_[corner + 1].first_entry};
  }

  template <bool Diagonals>
  bool Find(const Passability& ground, Cell start, std::span<const Cell> goals, Scratch& scratch,
            std::vector<Cell>& path) const;
  template <bool Diagonals>
  void ListDoors(Cell cell, std::vector<Door>& doors) const;
  void Scatter(Scratch& scratch) const;
  std::uint64_t Gather(CornerId corner, const Scratch& scratch) const;
  void AppendCornersThrough(CornerId last, Scratch& scratch) const;

  bool diagonals_ = true;
  CornerLists lists_;
  std::vector<Corner> corners_;  // And one more, to end the last label.
  std::vector<Labelling::Entry> entries_;
  std::vector<std::uint32_t> first_waypoints_;  // By entry.
  std::vector<Labelling::Waypoint> waypoints_;
};

}  // namespace wayline::server
