#pragma once

#include <algorithm>

#include "server/spaces/lattice.h"
#include "server/world/cell.h"

// The cells that a unit covers, and when the moves of two units collide.

namespace wayline::server::squads {

// What a unit does on one tick: a wait, a step or a link.
struct Move {
  Cell from;
  Cell to;
  int size = 1;
};

// Whether test(cell) holds for any cell that a unit at `position` covers.
template <typename Test>
bool AnyCovered(const Lattice& lattice, Cell position, int size, Test test) {
  if (size == 1) return test(position);
  if (!lattice.hex()) {
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) {
        if (test(position + Cell{x, y})) return true;
      }
    }
    return false;
  }
  const Cell centre = lattice.ToAxial(position);
  const int reach = size - 1;
  for (int r = -reach; r <= reach; ++r) {
    for (int q = std::max(0, -r) - reach; q <= reach - std::max(0, r); ++q) {
      if (test(lattice.FromAxial(centre + Cell{q, r}))) return true;
    }
  }
  return false;
}

template <typename Visit>
void ForEachCovered(const Lattice& lattice, Cell position, int size, Visit visit) {
  AnyCovered(lattice, position, size, [&](Cell cell) {
    visit(cell);
    return false;
  });
}

// Calls visit(position) wherever a unit of `size` would overlap one of `other_size` at `other`.
// Positions may be off the sheet.
template <typename Visit>
void ForEachOverlapping(const Lattice& lattice, int size, Cell other, int other_size, Visit visit) {
  const Cell origin = lattice.hex() ? other : other - Cell{size - 1, size - 1};
  ForEachCovered(lattice, origin, size + other_size - 1, visit);
}

// The fewest steps between the cells of two units: 0 if they overlap, 1 if they touch.
inline int Gap(const Lattice& lattice, Cell a, int a_size, Cell b, int b_size) {
  if (lattice.hex()) return std::max(0, lattice.StepsBetween(a, b) - a_size - b_size + 2);
  return std::max({0, b.x - a.x - a_size + 1, a.x - b.x - b_size + 1, b.y - a.y - a_size + 1,
                   a.y - b.y - b_size + 1});
}

inline bool IsDiagonal(const Lattice& lattice, const Move& move) {
  const Cell step = move.to - move.from;
  return !lattice.hex() && (step.x == 1 || step.x == -1) && (step.y == 1 || step.y == -1);
}

// Whether any cell of one unit swaps with a cell of the other, or crosses it on a diagonal. They
// must not overlap at the start.
inline bool Cross(const Lattice& lattice, const Move& a, const Move& b) {
  if (IsDiagonal(lattice, a) && IsDiagonal(lattice, b)) {
    // A diagonal step passes the top left corners of the cells that a unit here would cover.
    const auto corner = [](const Move& move) {
      return Cell{std::max(move.from.x, move.to.x), std::max(move.from.y, move.to.y)};
    };
    return Gap(lattice, corner(a), a.size, corner(b), b.size) == 0;
  }
  return lattice.ToAxial(a.to) - lattice.ToAxial(a.from) ==
             lattice.ToAxial(b.from) - lattice.ToAxial(b.to) &&
         Gap(lattice, a.to, a.size, b.from, b.size) == 0;
}

inline bool Collide(const Lattice& lattice, const Move& a, const Move& b) {
  return Gap(lattice, a.to, a.size, b.to, b.size) == 0 || Cross(lattice, a, b);
}

// Whether test(cell) holds for any of some cells, one of which is covered at the start of the tick
// by any unit whose move crosses this one.
template <typename Test>
bool AnyCrossable(const Lattice& lattice, const Move& move, Test test) {
  if (!IsDiagonal(lattice, move)) return AnyCovered(lattice, move.to, move.size, test);
  const Cell corner = {std::min(move.from.x, move.to.x), std::min(move.from.y, move.to.y)};
  return AnyCovered(lattice, corner, move.size + 1, test);
}

}  // namespace wayline::server::squads
