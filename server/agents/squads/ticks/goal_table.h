#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/agents/squads/ticks/tariff.h"
#include "server/search/bucket_queue.h"

namespace wayline::server::squads {

// What it costs one kind of unit to reach one goal without leaving the pages that have been taken
// in. Those lie along cheapest routes, so a table grows with the length of trips and not with the
// area of the map.
//
// Invariant, on the ground that it was filled for: from every position of known distance but the
// goal, a move leads to one of less.
class GoalTable {
 public:
  // What filling works with.
  struct Tools {
    BucketQueue& queue;
    Effort& effort;
  };

  GoalTable(const MapView& view, Cell goal)
      : goal_(goal), distances_(view.width(), view.height(), kFar) {}

  // Each tick must begin with this. The ground may differ from the one that it was filled for.
  void Bind(const Tariff& tariff) { tariff_ = &tariff; }

  std::uint32_t From(Cell position) const { return distances_.At(position); }
  // Starts the loads for a position, so that those of many tables overlap.
  void Prefetch(Cell position) const { distances_.Prefetch(position); }

  Cell goal() const { return goal_; }
  bool empty() const { return distances_.empty(); }
  std::size_t positions() const { return distances_.size(); }
  // Whether it is the goal, or some move from it leads closer.
  bool LeadsOn(Cell position) const;
  // Whether it is known that there is no way from this position.
  bool IsCutOff(Cell position) const;
  void NoteCutOff(Cell position) { cut_off_.push_back(position); }

  void Clear();
  // Takes in the pages within `margin` of these cells.
  void TakeIn(std::span<const Cell> cells, int margin, Tools tools);
  // Takes in all around the goal, out to well past `position` or until there is no more.
  void Flood(Cell position, Tools tools);
  // The distance within which about `count` positions lie.
  std::uint32_t RadiusHolding(std::size_t count, Tools tools);

  std::size_t bytes() const { return sizeof(*this) + distances_.bytes() + BytesOf(cut_off_); }

 private:
  const Ground& ground() const { return tariff_->ground(); }
  void SeedAround(Cell page, BucketQueue& queue) const;
  // Adds pages while `flood_past` is not null and its distance has not been well passed.
  void Spread(const Cell* flood_past, Tools tools);

  Cell goal_;
  const Tariff* tariff_ = nullptr;
  PagedGrid<std::uint32_t> distances_;
  bool complete_ = false;  // Every position that leads to the goal is known.
  std::vector<Cell> cut_off_;
  std::size_t radius_count_ = 0;  // What RadiusHolding was last asked, and its answer.
  std::uint32_t radius_ = 0;
};

}  // namespace wayline::server::squads
