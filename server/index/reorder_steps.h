#pragma once

#include <cstdint>
#include <vector>

#include "server/search/problem.h"

namespace wayline::server {

// So many steps in each of two neighbouring directions. On plain ground they cost the same in any
// order. The first direction is straight; the second is a diagonal, if the unit takes those.
struct StepCounts {
  Cell steps[2];
  int counts[2] = {};
};

// Finds an order of such steps that can be walked, with strict diagonals or none, if there is one.
class StepReorderer {
 public:
  // It keeps to ground of that cost, the two ends included. Returns false if there is no order, or
  // if the steps are too many to try.
  bool Find(const Problem& problem, double cost, Cell start, const StepCounts& moves);

  // Of the order found: the points after `start` where it turns, and its end.
  const std::vector<Cell>& turns() const { return turns_; }

 private:
  // A bit for each of some neighbouring states of a line.
  struct Word {
    std::uint64_t entered;  // From the line before.
    std::uint64_t reached;  // From there, or along the line.
  };

  template <typename KeepEven>
  bool Spread(const BitGrid& open, Cell start, Cell cross, const int* counts, KeepEven keep_even);
  void TraceBack(Cell end, const StepCounts& moves);

  int words_per_line_ = 0;
  std::vector<Word> words_;
  std::vector<Cell> turns_;
};

}  // namespace wayline::server
