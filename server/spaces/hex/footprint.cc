#include "server/spaces/hex/footprint.h"

namespace wayline::server {

std::vector<FootprintRow> HexFootprint(const Lattice& lattice, int size, Cell position) {
  const auto covers = [&](int dx, int dy) {
    return lattice.StepsBetween(position, position + Cell{dx, dy}) < size;
  };
  std::vector<FootprintRow> rows;
  rows.reserve(2 * size - 1);
  for (int dy = 1 - size; dy < size; ++dy) {
    FootprintRow row = {.dy = dy};  // Each row is one stretch, and takes in the position's column.
    while (covers(row.first_dx - 1, dy)) --row.first_dx;
    while (covers(row.last_dx + 1, dy)) ++row.last_dx;
    rows.push_back(row);
  }
  return rows;
}

}  // namespace wayline::server
