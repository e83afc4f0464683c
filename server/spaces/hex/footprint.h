#pragma once

#include <vector>

#include "server/spaces/lattice.h"

namespace wayline::server {

// The cells of one row that a unit covers, relative to its position. Both ends are included.
struct FootprintRow {
  int dy = 0;
  int first_dx = 0;
  int last_dx = 0;
};

// The hexes fewer than `size` steps from `position`, from the top. They are the same for all
// shifted positions, and for all others.
std::vector<FootprintRow> HexFootprint(const Lattice& lattice, int size, Cell position);

}  // namespace wayline::server
