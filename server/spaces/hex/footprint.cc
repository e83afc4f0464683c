#include "server/spaces/hex/footprint.h"

namespace wayline::server {
namespace {

Footprint FootprintAt(const Lattice& lattice, int size, Cell position) {
  const auto covers = [&](int dx, int dy) {
    return lattice.StepsBetween(position, position + Cell{dx, dy}) < size;
  };
  Footprint rows;
  rows.reserve(2 * size - 1);
  for (int dy = 1 - size; dy < size; ++dy) {
    FootprintRow row = {.dy = dy};  // Each row is one stretch, and takes in the position's column.
    while (covers(row.first_dx - 1, dy)) --row.first_dx;
    while (covers(row.last_dx + 1, dy)) ++row.last_dx;
    rows.push_back(row);
  }
  return rows;
}

}  // namespace

std::array<Footprint, 2> HexFootprints(const Lattice& lattice, int size) {
  // In every layout just one of (0, 0) and (1, 1) is shifted.
  const int plain = lattice.IsShifted({0, 0}) ? 1 : 0;
  return {FootprintAt(lattice, size, {plain, plain}),
          FootprintAt(lattice, size, {1 - plain, 1 - plain})};
}

}  // namespace wayline::server
