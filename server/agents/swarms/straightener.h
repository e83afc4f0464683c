#pragma once

#include <cstddef>
#include <vector>

#include "server/search/budget.h"
#include "server/search/split_mix.h"
#include "server/search/workspace.h"
#include "server/spaces/space.h"

namespace wayline::server {

// Makes a path cheaper without searching: it only ever joins two of the path's own cells, by up to
// three lines. Paths list every cell, stay legal and get no dearer. Holds a worker's scratch.
class Straightener {
 public:
  // Pulls the path taut from index `from` on.
  void Straighten(const Space& space, Budget& budget, std::size_t from, std::vector<Cell>& path);
  // For ground where a line need not be the cheapest way. Long stretches first and then ever
  // shorter ones are each bent through `tries` random cells nearby, and the cheapest form is kept.
  void Bend(const Space& space, Budget& budget, SplitMix& random, int tries, std::size_t from,
            std::vector<Cell>& path);

  std::size_t bytes() const { return BytesOf(before_, cost_to_, lines_); }
  void Trim() {
    TrimList(before_);
    TrimList(cost_to_);
    TrimList(lines_);
  }

 private:
  // Moves the path from index `from` on to `before_`, and leaves it ending with that cell.
  void TakeOver(const Space& space, std::size_t from, std::vector<Cell>& path);
  // These two rebuild the path from `before_`. The first returns the share of the cost it saved.
  double PullTaut(const Space& space, Budget& budget, std::vector<Cell>& path);
  void BendStretch(const Space& space, SplitMix& random, int tries, std::size_t first,
                   std::size_t last, std::vector<Cell>& path);

  std::vector<Cell> before_;
  std::vector<double> cost_to_;  // For each cell of `before_`.
  std::vector<Cell> lines_;
};

}  // namespace wayline::server
