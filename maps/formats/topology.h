#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::maps {

// "R" hexes are pointed at the top, with the odd or even rows shifted right by half a cell. "Q"
// hexes are flat at the top, with the odd or even columns shifted down.
enum class Topology { kSquare, kHexOddR, kHexEvenR, kHexOddQ, kHexEvenQ };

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
