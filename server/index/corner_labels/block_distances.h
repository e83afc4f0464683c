#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "server/index/corner_labels/corner_graph.h"

// A distance for each cell of a block, in loops that the compiler turns into vector code.
//
// Any x86-64 compares signed numbers in fours, but not unsigned ones. So a distance is stored as
// its offset from the least int32, and a real one is negative, even with a label's distance added.

namespace wayline::server {

// From each cell to one corner.
class alignas(64) CornerDistances {
 public:
  // `seen_from` has a bit for each cell that sees the corner.
  template <bool Diagonals>
  void Measure(Cell block_origin, Cell corner, std::uint64_t seen_from) {
    for (int bit = 0; bit < Blocks::kCells; ++bit) {
      const Cell cell = block_origin + Cell{bit & 7, bit >> 3};
      const std::int32_t length = OpenLength<Diagonals>(cell, corner);
      stored_[bit] = kZeroDistance + length;
    }
    for (std::uint64_t hidden = ~seen_from; hidden != 0; hidden &= hidden - 1) {
      stored_[std::countr_zero(hidden)] = kHidden;
    }
  }

 private:
  friend class HubDistances;

  static constexpr std::int32_t kZeroDistance = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t kHidden = 0;  // Farther than any real distance.

  std::array<std::int32_t, Blocks::kCells> stored_;
};

// From each cell to one hub, for the cells that still need an entry that leads there.
class alignas(64) HubDistances {
 public:
  HubDistances() { stored_.fill(kNoNeed); }

  // Offers each cell the way through a corner that is `onward` from the hub.
  void Lower(const CornerDistances& via, std::int32_t onward) {
    Lower(stored_, via.stored_, onward);
  }

  // Strikes out the cells for which the way through a corner or another hub is as short. Returns
  // whether there were any.
  template <typename Via>
  bool Strike(const Via& via, std::int32_t onward) {
    return Strike(stored_, via.stored_, onward);
  }

  bool Needs(int cell) const { return stored_[cell] != kNoNeed; }
  // Blocks::kCells if there is none.
  int FirstInNeed(int from) const {
    while (from < Blocks::kCells && !Needs(from)) ++from;
    return from;
  }
  // How much longer a cell's way is through another hub. It must need both.
  std::int64_t Detour(int cell, const HubDistances& via, std::uint32_t onward) const {
    return std::int64_t{via.stored_[cell]} + onward - stored_[cell];
  }

 private:
  using Stored = std::array<std::int32_t, Blocks::kCells>;

  // Between the real distances and kHidden. All its bits are set, so an OR strikes a cell out.
  static constexpr std::int32_t kNoNeed = -1;

  static void Lower(Stored& __restrict best, const Stored& __restrict via, std::int32_t onward) {
    for (int cell = 0; cell < Blocks::kCells; ++cell) {
      best[cell] = std::min(best[cell], via[cell] + onward);
    }
  }

  static bool Strike(Stored& __restrict best, const Stored& __restrict via, std::int32_t onward) {
    std::int32_t changed_bits = 0;
    for (int cell = 0; cell < Blocks::kCells; ++cell) {
      const std::int32_t strike = via[cell] + onward > best[cell] ? 0 : kNoNeed;
      changed_bits |= strike & ~best[cell];
      best[cell] |= strike;
    }
    return changed_bits != 0;
  }

  Stored stored_;
};

}  // namespace wayline::server
