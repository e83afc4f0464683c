#include "wayline/hexes.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "client/sdk/coordinate.h"

namespace wayline {
namespace {

using internal::ToCoordinate;

// By how many hexes the axial coordinate along a row or column lags the offset one.
double AxialLag(v1::Topology topology, int line) {
  const bool even = topology == v1::TOPOLOGY_HEX_EVEN_R || topology == v1::TOPOLOGY_HEX_EVEN_Q;
  return even ? std::ceil(line / 2.0) : std::floor(line / 2.0);
}

}  // namespace

bool IsHex(v1::Topology topology) {
  return HasShiftedRows(topology) || topology == v1::TOPOLOGY_HEX_ODD_Q ||
         topology == v1::TOPOLOGY_HEX_EVEN_Q;
}

bool HasShiftedRows(v1::Topology topology) {
  return topology == v1::TOPOLOGY_HEX_ODD_R || topology == v1::TOPOLOGY_HEX_EVEN_R;
}

Axial ToAxial(v1::Topology topology, Cell cell) {
  if (HasShiftedRows(topology)) return {ToCoordinate(cell.x - AxialLag(topology, cell.y)), cell.y};
  return {cell.x, ToCoordinate(cell.y - AxialLag(topology, cell.x))};
}

Cell ToOffset(v1::Topology topology, Axial hex, int floor) {
  if (HasShiftedRows(topology)) {
    return {ToCoordinate(hex.q + AxialLag(topology, hex.r)), hex.r, floor};
  }
  return {hex.q, ToCoordinate(hex.r + AxialLag(topology, hex.q)), floor};
}

Axial NearestHex(double q, double r) {
  // With s = -q - r, the three must still sum to 0 once rounded: the one that moved most gives way.
  const auto rounded = [](double value) { return std::floor(value + 0.5); };
  const double s = -q - r;
  const double q_moved = std::abs(rounded(q) - q);
  const double r_moved = std::abs(rounded(r) - r);
  const double s_moved = std::abs(rounded(s) - s);
  if (q_moved > r_moved && q_moved > s_moved) {
    return {ToCoordinate(-rounded(r) - rounded(s)), ToCoordinate(rounded(r))};
  }
  return {ToCoordinate(rounded(q)),
          ToCoordinate(r_moved > s_moved ? -rounded(q) - rounded(s) : rounded(r))};
}

std::int64_t HexDistance(v1::Topology topology, Cell from, Cell to) {
  const Axial start = ToAxial(topology, from);
  const Axial end = ToAxial(topology, to);
  const std::int64_t q = std::int64_t{end.q} - start.q;
  const std::int64_t r = std::int64_t{end.r} - start.r;
  return std::max({std::abs(q), std::abs(r), std::abs(q + r)});
}

std::array<Cell, 6> HexNeighbours(v1::Topology topology, Cell cell) {
  const Axial centre = ToAxial(topology, cell);
  const auto at = [&](double q, double r) {
    return ToOffset(topology, {ToCoordinate(centre.q + q), ToCoordinate(centre.r + r)}, cell.floor);
  };
  return {at(1, 0), at(0, 1), at(-1, 1), at(-1, 0), at(0, -1), at(1, -1)};
}

}  // namespace wayline
