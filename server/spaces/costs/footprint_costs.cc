#include "server/spaces/costs/footprint_costs.h"

#include <algorithm>
#include <cmath>

#include "server/spaces/map_view.h"
#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

// The cells within `distance` of any that a unit of that size covers.
std::array<Footprint, 2> CellsAround(const Lattice& lattice, int size, double distance) {
  const int reach = static_cast<int>(distance);
  if (lattice.hex()) return HexFootprints(lattice, size + reach);
  Footprint rows;
  for (int dy = -reach; dy < size + reach; ++dy) {
    const int above_or_below = std::max({0, -dy, dy - (size - 1)});
    int beside = reach;
    while (std::sqrt(SquaredDistance({}, {beside, above_or_below})) > distance) --beside;
    rows.push_back({dy, -beside, size - 1 + beside});
  }
  return {rows, rows};
}

// Calls visit(y, first_x, last_x) for each row of the footprint that is on the position's floor.
template <typename Visit>
void ForEachRow(const MapView& view, const std::array<Footprint, 2>& footprints, Cell position,
                Visit visit) {
  const Rect floor = view.floors().Area(view.floors().FloorOf(position));
  for (const auto [dy, first_dx, last_dx] :
       footprints[view.lattice().IsShifted(position) ? 1 : 0]) {
    const int y = position.y + dy;
    if (y < floor.y || y >= floor.y + floor.height) continue;
    visit(y, std::max(0, position.x + first_dx), std::min(floor.width - 1, position.x + last_dx));
  }
}

}  // namespace

FootprintCosts::FootprintCosts(const Lattice& lattice, const Profile& profile)
    : wall_cost_(profile.wall_cost),
      paid_for_(CellsAround(lattice, profile.pay_dearest ? profile.size : 1, 0)) {
  if (wall_cost_ > 0) near_ = CellsAround(lattice, profile.size, profile.wall_distance);
}

double FootprintCosts::CostAt(const MapView& view, Cell position) const {
  double dearest = view.CostOf(view.cells().At(position));
  ForEachRow(view, paid_for_, position, [&](int y, int first, int last) {
    for (int x = first; x <= last; ++x)
      dearest = std::max(dearest, view.CostOf(view.cells().At({x, y})));
  });
  bool clear = true;
  ForEachRow(view, near_, position, [&](int y, int first, int last) {
    clear = clear && IsRunClear(view.passability().passable_cells(), y, first, last);
  });
  return clear ? dearest : dearest + wall_cost_;
}

}  // namespace wayline::server
