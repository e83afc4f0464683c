#pragma once

#include <cstdint>

namespace wayline::server {

// The shape of a map's cells. The store holds these numbers, and the wire has the same.
//
// Hexes keep the column and row that an editor shows. kHexOddR shifts the odd rows right by half a
// cell, kHexOddQ shifts the odd columns down, and the even layouts shift the others.
enum class Topology : std::uint8_t {
  kSquareGrid = 1,
  kHexOddR = 2,
  kHexEvenR = 3,
  kHexOddQ = 4,
  kHexEvenQ = 5,
  kMesh = 6,  // Polygons in place of cells.
};

constexpr bool IsHex(Topology topology) {
  return topology >= Topology::kHexOddR && topology <= Topology::kHexEvenQ;
}

}  // namespace wayline::server
