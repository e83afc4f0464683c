#include "server/agents/squads/motion/ground.h"

namespace wayline::server::squads {

void Ground::Hold(Cell position, int other_size) {
  const Floors& floors = view().floors();
  ForEachOverlapping(lattice(), size(), position, other_size, [&](Cell near) {
    if (view().Contains(near) && floors.SameFloor(near, position)) held_positions_[near] = 1;
  });
}

bool Ground::WalksOff(Cell from, Cell to) const {
  return IsHeld(from) && !AnyCovered(lattice(), to, size(), [&](Cell cell) {
           return held_cells_->At(cell) != 0 && Gap(lattice(), from, size(), cell, 1) != 0;
         });
}

}  // namespace wayline::server::squads
