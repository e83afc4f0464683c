#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/squads/plans/interval_search.h"

namespace wayline::server::squads {

// Improves a plan by replanning a few movers at a time among all the others, and keeping the new
// paths unless their sum is worse (Li and others, 2021). The plan is whole between any two calls.
class Refiner {
 public:
  // `paths` has one for each mover, and `lone_ticks` what each would take alone.
  Refiner(std::span<const Mover> movers, std::span<const int> lone_ticks,
          std::vector<TimedPath> paths, SplitMix& random, Effort& effort);

  // Ends early if no mover is delayed, or if the effort stops.
  void Run(std::int64_t work);

  std::uint64_t sum_of_ticks() const { return sum_; }
  std::vector<TimedPath> TakePaths() &&;

 private:
  // How well groups of one size have paid of late.
  struct Yield {
    double ticks = 1;
    double work = 1;
  };

  int DelayOf(int mover) const { return std::ssize(reservations_.path(mover)) - 1 - lone_[mover]; }
  std::size_t ChooseSize();
  int ChooseDelayed();
  void AddObstructors(int mover, std::size_t size, std::vector<int>& group);
  int Replan(std::span<const int> group);

  std::span<const Mover> movers_;
  std::span<const int> lone_;
  SplitMix& random_;
  Effort& effort_;
  Booking booking_;
  Reservations reservations_;
  IntervalSearch search_;
  std::vector<TimedPath> paths_;  // Those that there was no time to reserve; the rest are empty.
  std::uint64_t sum_ = 0;
  std::uint64_t lower_bound_ = 0;
  std::array<Yield, 5> yields_;  // For groups of 1, 2, 4, 8 and 16.
  std::vector<int> waiting_;     // Delayed movers that have yet to lead a group in this round.
};

}  // namespace wayline::server::squads
