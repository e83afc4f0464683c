#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/agents/squads/motion/mover.h"
#include "server/agents/squads/plans/spread_routes.h"

namespace wayline::server::squads {

inline constexpr int kForever = std::numeric_limits<int>::max() / 2;

// A mover covers a cell from one tick to another, both included.
struct Stay {
  int first = 0;
  int last = 0;
  int mover = 0;
};

// The paths of a plan, and who covers each cell when. The paths must not collide.
class Reservations {
 public:
  explicit Reservations(std::span<const Mover> movers);

  // The mover must have no path.
  void Put(int mover, TimedPath path);
  // It is left with none.
  TimedPath Take(int mover);
  const TimedPath& path(int mover) const { return paths_[mover]; }

  // In order of time.
  std::span<const Stay> StaysOn(Cell cell) const { return stays_[lists_.At(cell)]; }
  // Null if the cell is free then.
  const Stay* StayOn(Cell cell, int tick) const;
  // Whether a move from `tick` to the next swaps or crosses with that of any path.
  bool Crosses(const Move& move, int tick) const;

  std::size_t bytes() const { return lists_.bytes() + BytesOf(stays_) + list_bytes_; }

 private:
  // Calls visit(cell, stay) for each cell that the mover covers at each position of its path.
  template <typename Visit>
  void ForEachStay(int mover, Visit visit) const;

  std::span<const Mover> movers_;
  const Lattice& lattice_;
  std::vector<TimedPath> paths_;
  PagedGrid<std::uint32_t> lists_;        // Into `stays_`.
  std::vector<std::vector<Stay>> stays_;  // The first is empty.
  std::size_t list_bytes_ = 0;            // Of the paths and the lists of stays.
};

}  // namespace wayline::server::squads
