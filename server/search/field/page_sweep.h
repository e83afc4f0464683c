#pragma once

#include <cstdint>

// The inner loop of a flow field. It is written once, in sweep_body.h, and compiled for each kind
// of processor. Every version gives the same results.

namespace wayline::server {

// One page of a field, and what its sweep must know of the map. Tables of cells go row by row.
struct PageSweep {
  static constexpr int kSide = 32;
  using CellSet = std::uint32_t;  // A bit for each cell of a row.
  // A way must be cheaper by this factor to replace another, since equal ways differ in their last
  // bits.
  static constexpr double kClearlyLess = 1 - 1e-12;

  double* costs;
  std::uint8_t* moves;  // As in FlowField.
  double diagonal_length;
  double limit;  // No way may cost more.

  alignas(64) double terrain[kSide * kSide];  // What it costs to enter each open cell.
  CellSet legal[kSide][8];                    // By row and direction: where a step may start.
  // Before a sweep, the cells whose ways have not been offered to their neighbours. It adds those
  // that it lowers.
  CellSet fallen[kSide];
};

// Lowers each cell of the page to its cheapest way through the others.
void SweepPage(PageSweep& page);
void SweepPageWithAvx2(PageSweep& page);

}  // namespace wayline::server
