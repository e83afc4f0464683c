#pragma once

#include <array>
#include <vector>

#include "server/spaces/lattice.h"

namespace wayline::server {

// The cells of one row that a unit covers, relative to its position. Both ends are included.
struct FootprintRow {
  int dy = 0;
  int first_dx = 0;
  int last_dx = 0;
};

using Footprint = std::vector<FootprintRow>;  // From the top.

// The hexes fewer than `size` steps from a position that is not shifted, and from one that is.
std::array<Footprint, 2> HexFootprints(const Lattice& lattice, int size);

}  // namespace wayline::server
