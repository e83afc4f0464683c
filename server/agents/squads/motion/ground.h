#pragma once

#include <cstdint>

#include "server/agents/squads/motion/body.h"
#include "server/agents/squads/motion/paged_grid.h"
#include "server/spaces/space.h"

namespace wayline::server::squads {

// Where one kind of unit can go: its view, less the cells of units that will not move. Those are no
// walls, so a diagonal step may pass them. A unit that already overlaps one may walk off it.
class Ground {
 public:
  // `held_cells` is not 0 where such units stand. It and the view must outlive this.
  Ground(const MapView& view, const PagedGrid<std::uint8_t>& held_cells)
      : space_(view), held_cells_(&held_cells), held_positions_(view.width(), view.height()) {}

  // Notes one of the units of `held_cells`. It must be on the sheet or near it.
  void Hold(Cell position, int other_size);

  const Space& space() const { return space_; }
  const MapView& view() const { return space_.view(); }
  const Lattice& lattice() const { return space_.lattice(); }
  int size() const { return view().unit_size(); }
  std::size_t bytes() const { return held_positions_.bytes(); }

  // Whether a unit at this open position overlaps one that will not move.
  bool IsHeld(Cell position) const {
    return !held_positions_.empty() && held_positions_.At(position) != 0;
  }

  // These two call visit(other_end, direction, hop) for each move at an open position. `hop` is
  // null for a step, and only then has `direction` a meaning.
  template <typename Visit>
  void ForEachMoveFrom(Cell from, Visit visit) const {
    space_.ForEachStep(from, [&](Cell to, int direction) {
      if (Allows(from, to)) visit(to, direction, static_cast<const Hop*>(nullptr));
    });
    space_.ForEachHopFrom(from, [&](const Hop& hop) {
      if (Allows(from, hop.to)) visit(hop.to, 0, &hop);
    });
  }
  template <typename Visit>
  void ForEachMoveInto(Cell to, Visit visit) const {
    const bool free = !IsHeld(to);
    space_.ForEachStep(to, [&](Cell from, int direction) {
      if (free || WalksOff(from, to)) visit(from, direction, static_cast<const Hop*>(nullptr));
    });
    space_.ForEachHopInto(to, [&](const Hop& hop) {
      if (free || WalksOff(hop.from, to)) visit(hop.from, 0, &hop);
    });
  }

  // Whether one move leads from an open position to another.
  bool Joins(Cell from, Cell to) const {
    return (space_.IsStep(from, to) || space_.HopBetween(from, to) != nullptr) && Allows(from, to);
  }
  // Of a legal move or a wait: the link that it takes, or null.
  const Link* LinkOf(Cell from, Cell to) const {
    return from == to || space_.IsStep(from, to) ? nullptr : space_.HopBetween(from, to)->link;
  }

 private:
  bool Allows(Cell from, Cell to) const { return !IsHeld(to) || WalksOff(from, to); }
  // Whether every held cell that it covers at `to` is one that it covers at `from`.
  bool WalksOff(Cell from, Cell to) const;

  Space space_;
  const PagedGrid<std::uint8_t>* held_cells_;
  PagedGrid<std::uint8_t> held_positions_;
};

}  // namespace wayline::server::squads
