#pragma once

#include <cstdint>

// The overlay adds whole numbers, so that equal paths tie and a path can be traced by equality.
// Its code is written once for the two types that `Cost` can be.

namespace wayline::server::overlay {

using NarrowCost = std::uint32_t;
using WideCost = std::int64_t;

// No way, or one too dear to count. Stored costs never pass it, so no sum of two overflows.
template <typename Cost>
inline constexpr Cost kInfinite = (Cost{1} << (sizeof(Cost) == 4 ? 31 : 62)) - 1;

// Each node of a tile has a lane in its tables. Lanes are handled a segment at a time.
inline constexpr int kSegmentLanes = 16;
using LaneSet = std::uint16_t;  // A bit for each lane of a segment.

// A node at which a search enters a tile, and the cost of getting there.
template <typename Cost>
struct Entry {
  Cost cost;
  int lane;
};

// A backward search runs against the steps, and prices each as the unit will walk it.
enum class Flow : std::uint8_t { kForward, kBackward };

// The smallest tiles. Neighbours share their border line, so a leaf has 17 × 17 cells: its patch.
inline constexpr int kLeafSide = 16;
inline constexpr int kPatchSide = kLeafSide + 1;
inline constexpr int kPatchCells = kPatchSide * kPatchSide;

}  // namespace wayline::server::overlay
