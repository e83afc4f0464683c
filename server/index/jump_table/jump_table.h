#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/large_vector.h"
#include "server/spaces/bit_grid.h"

namespace wayline::server {

// What jump point search would find by scanning from each cell in each direction (JPS+).
class JumpTable {
 public:
  // For strict diagonals, or for none. Null if it is over the budget.
  static std::unique_ptr<const JumpTable> Build(const BitGrid& open, bool diagonals,
                                                BuildBudget& budget);

  // `direction` is a position in kSteps. A positive entry counts the steps to the next jump point;
  // any other is minus the steps that can be taken before a wall. Along a sweep (a diagonal, or
  // without diagonals a column) a jump point is a cell from which a side scan finds one.
  int At(Cell cell, int direction) const { return entries_[cell.y * width_ + cell.x][direction]; }

  // Reading a large table misses the cache, where scanning the bitmaps does not. So it pays only
  // on a map whose jumps are long, and only for a trip that is long.
  bool PaysOnThisMap() const;
  bool PaysForTrip(Cell start, Cell goal) const {
    return FitsInCache() || SquaredDistance(start, goal) >= kLeastTrip * kLeastTrip;
  }

  std::size_t bytes() const { return entries_.size() * sizeof(Entry); }

 private:
  using Entry = std::array<std::int16_t, 8>;
  static constexpr double kLeastTrip = 64;

  bool FitsInCache() const { return bytes() <= std::size_t{256} << 10; }
  // The word reads that it would take to find an entry, on average.
  double MeanScanWork() const;

  template <typename IsJumpPoint>
  bool Fill(const BitGrid& open, int direction, BuildBudget& budget, IsJumpPoint is_jump_point);

  std::ptrdiff_t width_ = 0;
  bool diagonals_ = true;
  LargeVector<Entry> entries_;
};

}  // namespace wayline::server
