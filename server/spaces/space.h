#pragma once

#include <algorithm>
#include <span>

#include "server/spaces/bit_grid.h"
#include "server/spaces/hops.h"
#include "server/spaces/lattice.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// A limit on cost that 0.1 + 0.1 + 0.1 meets as well as 0.3 does.
constexpr double WithRoundingMargin(double cost) { return cost * (1 + 1e-12); }

// Where one query's unit can stand, where it can go from there, and at what price, on any kind of
// grid. A search that reads only this works on squares and hexes, across floors and links.
// Cheap to make and to copy. The view and the bitmap must outlive it.
class Space {
 public:
  explicit Space(const MapView& view) : Space(view, view.open()) {}
  // `open` is the view's bitmap, less the positions that touch an avoided cell.
  Space(const MapView& view, const BitGrid& open) : view_(&view), open_(&open) {}

  const MapView& view() const { return *view_; }
  const Lattice& lattice() const { return view_->lattice(); }
  const BitGrid& open() const { return *open_; }

  // The position must be on the sheet or beside it.
  bool IsOpen(Cell position) const { return open_->Test(position); }

  // A bit for each of kSteps that is legal from an open position. The step back is legal too.
  unsigned StepsFrom(Cell position) const { return lattice().LegalSteps(*open_, position); }

  // Whether one of those leads to `to`, which may be any cell on the sheet or beside it.
  bool IsStep(Cell position, Cell to) const {
    const Cell step = to - position;
    return step != Cell{} && step == StepToward(position, to) &&
           (StepsFrom(position) >> DirectionOf(step) & 1) != 0;
  }

  // Calls visit(next, direction) for each legal step.
  template <typename Visit>
  void ForEachStep(Cell position, Visit visit) const {
    ForEachDirection(StepsFrom(position),
                     [&](int direction) { visit(position + kSteps[direction], direction); });
  }

  // These two call visit(hop) for each hop at an open position whose other end is open too.
  template <typename Visit>
  void ForEachHopFrom(Cell position, Visit visit) const {
    if (!view_->has_links()) return;
    for (const Hop& hop : view_->hops().From(position)) {
      if (IsOpen(hop.to)) visit(hop);
    }
  }
  template <typename Visit>
  void ForEachHopInto(Cell position, Visit visit) const {
    if (!view_->has_links()) return;
    for (const Hop& hop : view_->hops().Into(position)) {
      if (IsOpen(hop.from)) visit(hop);
    }
  }

  // The cheapest hop between two open positions, or null.
  const Hop* HopBetween(Cell from, Cell to) const {
    if (!view_->has_links()) return nullptr;
    const std::span<const Hop> hops = view_->hops().From(from);
    const auto found = std::ranges::lower_bound(hops, PackedCell(to), {},
                                                [](const Hop& hop) { return PackedCell(hop.to); });
    return found != hops.end() && found->to == to ? &*found : nullptr;
  }

  // What it costs to enter an open position, for each unit of a step's length. Every price of a
  // step, a run or a line comes from here.
  double CostAt(Cell position) const {
    return uniform() ? view_->cheapest_cost() : view_->CostAt(position);
  }
  // Whether that is the view's cheapest cost everywhere.
  bool uniform() const { return view_->uniform(); }

  // What a search adds up: see ToPrice.
  double Price(Cell entered, int direction) const {
    return ToPrice(CostAt(entered) * lattice().Length(direction), rounder_);
  }
  double Price(const Hop& hop) const { return ToPrice(hop.cost, rounder_); }

  // The same space with prices that are not rounded, for a search whose sums are its answer.
  Space Unrounded() const {
    Space space = *this;
    space.rounder_ = 0;
    return space;
  }

 private:
  const MapView* view_;
  const BitGrid* open_;
  double rounder_ = kPriceRounder;
};

}  // namespace wayline::server
