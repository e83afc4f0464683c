#include "server/spaces/square/sight.h"

#include <algorithm>
#include <cmath>

namespace wayline::server {

std::optional<Cell> FirstBlocker(const BitGrid& open, Cell from, Cell to) {
  if (!open.TestAnywhere(from)) return from;
  // The grid's margin stops the walk before it can leave.
  for (LineWalk line(from, to); !line.done();) {
    const Cell last = line.cell();
    const Cell step = line.Advance();
    if (step.x != 0 && step.y != 0) {
      for (const Cell beside : {last + Cell{step.x, 0}, last + Cell{0, step.y}}) {
        if (!open.Test(beside)) return beside;
      }
    }
    if (!open.Test(line.cell())) return line.cell();
  }
  return std::nullopt;
}

LegCost MeasureLeg(const MapView& view, Cell from, Cell to) {
  const double length = std::sqrt(SquaredDistance(from, to));
  if (view.uniform()) return {length * view.cheapest_cost(), view.cheapest_cost()};

  double mean_cost = 0;
  double dearest = view.CostAt(to);
  double share_behind = 0;
  for (LineWalk line(from, to); !line.done(); line.Advance()) {
    const double cost = view.CostAt(line.cell());
    const double share = line.ShareAtExit();
    mean_cost += cost * (share - share_behind);
    dearest = std::max(dearest, cost);
    share_behind = share;
  }
  mean_cost += view.CostAt(to) * (1 - share_behind);
  return {length * mean_cost, dearest};
}

}  // namespace wayline::server
