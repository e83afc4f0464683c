#pragma once

#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::maps {

// "R" hexes are pointed at the top, with the odd or even rows shifted right by half a cell. "Q"
// hexes are flat at the top, with the odd or even columns shifted down.
enum class Topology { kSquare, kHexOddR, kHexEvenR, kHexOddQ, kHexEvenQ };

// From one row of regular hexes to the next, where neighbours' centres are 1 apart.
inline constexpr double kHexRowPitch = std::numbers::sqrt3 / 2;

inline Topology HexTopology(bool rows, bool odd) {
  if (rows) return odd ? Topology::kHexOddR : Topology::kHexEvenR;
  return odd ? Topology::kHexOddQ : Topology::kHexEvenQ;
}

inline bool ShiftsRows(Topology topology) {
  return topology == Topology::kHexOddR || topology == Topology::kHexEvenR;
}

inline bool ShiftsColumns(Topology topology) {
  return topology == Topology::kHexOddQ || topology == Topology::kHexEvenQ;
}

// Whether this row of "R" hexes, or this column of "Q" hexes, is a shifted one.
inline bool IsShifted(Topology topology, int line) {
  const bool odd = line % 2 != 0;
  if (topology == Topology::kHexOddR || topology == Topology::kHexOddQ) return odd;
  return topology != Topology::kSquare && !odd;
}

// "square-grid", "hex-odd-r", "hex-even-r", "hex-odd-q" and "hex-even-q".
std::vector<std::string> TopologyNames();
std::string_view TopologyName(Topology topology);
absl::StatusOr<Topology> ParseTopology(std::string_view name);

}  // namespace wayline::maps
