#include "server/index/mend_route.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include "server/index/corner_labels/corner_tier.h"
#include "server/index/reorder_steps.h"
#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

// The cheaper of walking a leg and taking a link between its ends; infinite if neither is possible.
double LegPrice(const Space& space, Cell from, Cell to) {
  constexpr double kImpossible = std::numeric_limits<double>::infinity();
  if (!space.IsOpen(to)) return kImpossible;
  const Hop* hop = space.HopBetween(from, to);
  const double by_link = hop != nullptr ? space.Price(*hop) : kImpossible;
  if (!space.lattice().IsRun(from, to)) return by_link;
  double walked = 0;
  for (Cell next; from != to; from = next) {
    next = space.lattice().NextOnRun(from, to);
    if (!space.IsStep(from, next)) return by_link;
    walked += space.Price(next, DirectionOf(next - from));
  }
  return std::min(walked, by_link);
}

// Tells whether the unit can take a leg at the ground's price.
class Checker {
 public:
  Checker(const Problem& problem, const MapView& ground)
      : problem_(problem),
        view_(problem.view),
        ground_(ground),
        same_costs_(&view_ == &ground || (view_.uniform() && ground.uniform() &&
                                          view_.cheapest_cost() == ground.cheapest_cost())) {}

  bool AllowsLeg(Cell from, Cell to) const {
    if (view_.IsFlatSquare()) return AllowsRun(from, to);
    return LegPrice(problem_.space(), from, to) == LegPrice(Space(ground_), from, to);
  }

 private:
  // For squares.
  bool AllowsRun(Cell from, Cell to) const {
    if (same_costs_ && from.y == to.y) return IsRunClear(problem_.rows, to.y, from.x, to.x);
    if (same_costs_ && from.x == to.x) return IsRunClear(problem_.columns, to.x, from.y, to.y);
    if (same_costs_ && view_.diagonal() == Diagonal::kStrict) {
      return IsStrictDiagonalClear(problem_.rows, from, StepToward(from, to),
                                   std::abs(to.x - from.x));
    }
    for (const Cell step = StepToward(from, to); from != to; from = from + step) {
      if (!CanStep(problem_.rows, view_.diagonal(), from, step)) return false;
      if (!same_costs_ && view_.CostAt(from + step) != ground_.CostAt(from + step)) return false;
    }
    return true;
  }

  const Problem& problem_;
  const MapView& view_;
  const MapView& ground_;
  const bool same_costs_;
};

// Legs of a route that go in only two neighbouring directions.
struct Stretch {
  std::size_t first = 0;  // These two into the route's points.
  std::size_t last = 0;
  StepCounts moves;
};

// The longest stretch in these directions around the leg that ends at `route[leg]`.
Stretch StretchAround(const std::vector<Cell>& route, std::size_t leg, Cell one, Cell other) {
  if (one.x != 0 && one.y != 0) std::swap(one, other);
  Stretch stretch = {.first = leg, .last = leg, .moves = {{one, other}}};
  const auto take = [&](Cell from, Cell to) {
    const Cell step = StepToward(from, to);
    if (step != one && step != other && from != to) return false;
    stretch.moves.counts[step == one ? 0 : 1] +=
        std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    return true;
  };
  while (stretch.first > 0 && take(route[stretch.first - 1], route[stretch.first])) --stretch.first;
  while (stretch.last + 1 < route.size() && take(route[stretch.last], route[stretch.last + 1])) {
    ++stretch.last;
  }
  return stretch;
}

// Replaces the stretch around a blocked leg. Returns the position of its last point, or 0.
std::size_t GoAround(const Problem& problem, double cost, std::size_t leg, StepReorderer& reorderer,
                     std::vector<Cell>& route) {
  const bool diagonals = problem.view.diagonal() != Diagonal::kNone;
  const Cell own = StepToward(route[leg - 1], route[leg]);
  for (const int turn : {diagonals ? 1 : 2, diagonals ? 7 : 6}) {
    const Stretch stretch = StretchAround(route, leg, own, kSteps[(DirectionOf(own) + turn) % 8]);
    if (stretch.moves.counts[0] == 0 || stretch.moves.counts[1] == 0 ||
        !reorderer.Find(problem, cost, route[stretch.first], stretch.moves)) {
      continue;
    }
    const auto gap =
        route.erase(route.begin() + stretch.first + 1, route.begin() + stretch.last + 1);
    route.insert(gap, reorderer.turns().begin(), reorderer.turns().end());
    return stretch.first + reorderer.turns().size();
  }
  return 0;
}

}  // namespace

[[gnu::flatten]] bool MendRoute(const Problem& problem, const MapView& ground, Workspace& workspace,
                                std::vector<Cell>& route) {
  const Checker checker(problem, ground);
  for (std::size_t leg = 1; leg < route.size(); ++leg) {
    if (route[leg - 1] == route[leg] || checker.AllowsLeg(route[leg - 1], route[leg])) continue;
    if (!IsPlainGround(ground)) return false;
    leg = GoAround(problem, ground.cheapest_cost(), leg, workspace.Get<StepReorderer>(), route);
    if (leg == 0) return false;
  }
  return true;
}

}  // namespace wayline::server
