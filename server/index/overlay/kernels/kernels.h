#pragma once

#include <cstdint>

#include "server/index/overlay/lanes.h"

// The overlay's inner loops. They are written once, in body.h, and compiled for each kind of
// processor. Every version gives the same results. Tables of lanes are aligned to a cache line.

namespace wayline::server::overlay {

// A patch's cells count row by row. Tables of them are padded to whole vectors.
inline constexpr int kPaddedCells = 296;
// What each of kSteps adds to a cell's number.
inline constexpr int kCellOffsets[8] = {-kPatchSide, 1 - kPatchSide, 1,  kPatchSide + 1,
                                        kPatchSide,  kPatchSide - 1, -1, -kPatchSide - 1};

// Long rows of a matrix are relaxed this many at a time.
inline constexpr int kRowsAtOnce = 4;

// A value for each cell of a patch, with margins so that any cell's neighbours can be read.
template <typename Cost>
struct alignas(64) Field {
  static constexpr int kMargin = 24;
  Cost before[kMargin];
  Cost cells[kPaddedCells];
  Cost after[kMargin];
};

// What a search pays to come to each cell from its neighbour in each direction.
template <typename Cost>
struct alignas(64) Arcs {
  Cost from[8][kPaddedCells];
};

// For each cell of a patch, the direction back toward one source, in four bits.
struct WaysBack {
  static constexpr int kUnreached = 8;  // In place of a direction.

  std::uint32_t words[kPaddedCells / 8];
};

// How one segment's costs compared with what it was offered.
template <typename Cost>
struct Gain {
  LaneSet lowered;
  LaneSet matched;  // Lowered, or offered the same.
  Cost least_key;   // Cost plus bound, of the lowered lanes.
};

// The costs of some lanes, and for each the number of the search's move that set it.
template <typename Cost>
struct Reached {
  Cost* costs;
  Cost* moves;
};

template <typename Cost>
struct Kernels {
  // As UsesAvx2 says.
  static const Kernels& Chosen();

  // Lowers each of `out` to the least entry.cost + matrix[entry.lane][lane].
  void (*relax)(const Cost* matrix, int lanes, const Entry<Cost>* entries, int count, Cost* out);
  // Lowers whole segments to their offers.
  void (*absorb)(const Cost* offers, const Cost* bounds, int segments, Cost move,
                 Reached<Cost> reached, Gain<Cost>* gains);
  // Lowers lanes 1 to 15 of one segment, and returns those that fell.
  LaneSet (*hand_over)(const Cost* offers, Cost move, Reached<Cost> reached);
  // For one segment: the greatest of 0 and each aim.cost - table[aim.lane][lane].
  void (*bound)(const Cost* table, const Entry<Cost>* aims, int count, Cost* out);
  // The least a[lane] + b[lane] of one segment, or kInfinite.
  Cost (*least_sum)(const Cost* a, const Cost* b);

  // `steps` has a bit for each legal step, and the prices are those of entering a cell.
  void (*lay_arcs)(const Field<Cost>& steps, const Field<Cost>& straight,
                   const Field<Cost>& diagonal, Flow flow, Arcs<Cost>& arcs);
  // Lowers each cell to the cheapest way from any other.
  void (*spread)(const Arcs<Cost>& arcs, Field<Cost>& field);
  // Solves a patch for kSegmentLanes source cells at once, each a cell's number or -1 for none.
  // costs[source * lanes + lane] is the cost to the cell targets[lane].
  void (*sweep)(const Arcs<Cost>& arcs, const int* sources, const int* targets, int lanes,
                Cost* costs, WaysBack* ways);
};

template <typename Cost>
const Kernels<Cost>& Avx2Kernels();

}  // namespace wayline::server::overlay
