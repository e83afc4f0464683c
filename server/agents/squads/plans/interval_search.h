#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/plans/reservations.h"
#include "server/search/split_mix.h"

namespace wayline::server::squads {

// Finds one mover's quickest path among reserved ones. A state is a position and a stretch of time
// in which it is free (Phillips and Likhachev, 2011), so a long wait costs nothing to search.
class IntervalSearch {
 public:
  IntervalSearch(const MapView& view, const Reservations& reservations, SplitMix& random,
                 Effort& effort);

  // Empty if it cannot arrive for good by tick `latest`. The mover must have no reservation.
  TimedPath Find(const Mover& mover, int latest);

  std::size_t bytes() const;

 private:
  // What a search knows of a position. Its stretch number i is the one before its stay number i.
  struct Place {
    std::span<const Stay> stays;
    std::uint32_t search = 0;
    std::uint32_t arrivals = 0;  // Where its stretches begin in `arrivals_`.
  };
  struct Node {
    Cell cell;
    int tick = 0;
    int stretch = 0;
    int parent = 0;
  };
  struct Entry {
    std::uint64_t key;
    int node;

    bool operator<(const Entry& other) const { return key > other.key; }
  };

  Place Meet(const Mover& mover, Cell position);
  std::span<const Stay> MergeStays(const Mover& mover, Cell position);
  void Enter(const Mover& mover, int parent, int leave_by, Cell to);
  TimedPath Trace(int node) const;

  const Reservations& reservations_;
  SplitMix& random_;
  Effort& effort_;
  PagedGrid<Place> places_;
  std::uint32_t search_ = 0;
  int goal_free_ = 0;  // The tick from which nobody else covers the goal.
  int latest_ = 0;
  std::vector<int> arrivals_;  // The earliest so far, by stretch.
  std::vector<Node> nodes_;
  std::vector<Entry> open_;
  std::deque<std::vector<Stay>> merged_;  // For large units.
  std::size_t merged_bytes_ = 0;
};

}  // namespace wayline::server::squads
