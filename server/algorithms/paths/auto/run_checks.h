#pragma once

#include <cstdint>

#include "server/index/even_runs.h"
#include "server/search/problem.h"
#include "server/spaces/square/clear_run.h"
#include "server/spaces/square/terrain_run.h"

// Two ways to tell whether straight runs keep to ground of one cost. They give the same answers,
// until the first has used up its steps for swaps.

namespace wayline::server {

// A straight run, in the lattice's axial coordinates.
struct StraightRun {
  Cell heading;
  int steps = 0;
};

// Reads the map itself, of any kind.
class RunChecker {
 public:
  explicit RunChecker(const Problem& problem, std::int64_t steps_for_swaps = 0)
      : problem_(problem),
        space_(problem.space()),
        view_(problem.view),
        lattice_(view_.lattice()),
        steps_left_(steps_for_swaps) {}

  Cell EndOf(Cell from, StraightRun run) const {
    return lattice_.FromAxial(lattice_.ToAxial(from) + run.heading * run.steps);
  }

  // Whether the one run and then the other can be walked, and enter only the cheapest ground.
  bool TurnsOnCheapestGround(Cell from, StraightRun first, StraightRun second) const {
    return TurnsOnEvenGround(from, first, second, view_.cheapest_cost());
  }

  // Whether two legs of a cheapest path cost the same in the other order, being all on even ground.
  // It says no once it has looked at as many cells as it may.
  bool CanSwap(Cell from, StraightRun before, StraightRun after) {
    const Cell elbow = EndOf(from, after);
    if (!space_.open().TestAnywhere(elbow)) return false;
    const double cost = space_.CostAt(elbow);
    const Cell turn = EndOf(from, before);
    if (cost != space_.CostAt(turn) || cost != space_.CostAt(EndOf(turn, after)) ||
        (steps_left_ -= before.steps + after.steps) < 0 ||
        !TurnsOnEvenGround(from, after, before, cost)) {
      return false;
    }
    // On the cheapest ground they cannot cost more than they did.
    return cost == view_.cheapest_cost() ||
           (CostsAlike(from, before, cost) && CostsAlike(turn, after, cost));
  }

 private:
  // Whether the run can be walked, and enters only ground of that cost.
  bool IsEven(Cell from, StraightRun run, double cost) const {
    if (lattice_.hex()) return IsEvenOnHexes(from, run, cost);
    const Cell to = from + run.heading * run.steps;
    const bool clear = from.y == to.y   ? IsRunClear(problem_.rows, to.y, from.x, to.x)
                       : from.x == to.x ? IsRunClear(problem_.columns, to.x, from.y, to.y)
                                        : IsDiagonalClear(from, run);
    return clear && CostsAlike(from, run, cost);
  }

  // Whether a run that can be walked enters only ground of that cost.
  bool CostsAlike(Cell from, StraightRun run, double cost) const {
    if (space_.uniform()) return true;
    if (lattice_.hex()) return IsEvenOnHexes(from, run, cost);
    if (!view_.has_added_costs()) {
      return ForEachTerrainOnRun(view_.cells(), from, run.heading, run.steps,
                                 [&](TerrainId terrain) { return view_.CostOf(terrain) == cost; });
    }
    for (int left = run.steps; left > 0; --left) {
      if (space_.CostAt(from = from + run.heading) != cost) return false;
    }
    return true;
  }

  // Whether the one run and then the other can be walked, and enter only ground of that cost.
  bool TurnsOnEvenGround(Cell from, StraightRun first, StraightRun second, double cost) const {
    const Cell elbow = EndOf(from, first);
    return problem_.rows.TestAnywhere(elbow) && IsEven(from, first, cost) &&
           IsEven(elbow, second, cost);
  }

  bool IsDiagonalClear(Cell from, StraightRun run) const {
    if (view_.diagonal() == Diagonal::kStrict) {
      return IsStrictDiagonalClear(problem_.rows, from, run.heading, run.steps);
    }
    for (; run.steps > 0; --run.steps, from = from + run.heading) {
      if (!CanStep(problem_.rows, view_.diagonal(), from, run.heading)) return false;
    }
    return true;
  }

  bool IsEvenOnHexes(Cell from, StraightRun run, double cost) const {
    for (int step = 1; step <= run.steps; ++step) {
      const Cell cell = EndOf(from, {run.heading, step});
      if (!problem_.rows.Test(cell) || space_.CostAt(cell) != cost) return false;
    }
    return true;
  }

  const Problem& problem_;
  const Space space_;
  const MapView& view_;
  const Lattice& lattice_;
  std::int64_t steps_left_;
};

// Asks a table that shows the map as the query sees it, which must be of squares without links.
class TabledRunChecker {
 public:
  TabledRunChecker(const Problem& problem, const EvenRuns& table)
      : space_(problem.space()), table_(table) {}

  static Cell EndOf(Cell from, StraightRun run) { return from + run.heading * run.steps; }

  bool TurnsOnCheapestGround(Cell from, StraightRun first, StraightRun second) const {
    const Cell elbow = EndOf(from, first);
    return space_.view().Contains(elbow) && TurnsEvenly(from, first, second) &&
           CanSetOut(from, first) && space_.CostAt(elbow) == space_.view().cheapest_cost();
  }

  bool CanSwap(Cell from, StraightRun before, StraightRun after) const {
    // One branch for both orders, since it cannot be predicted.
    return space_.view().Contains(EndOf(from, after)) &&
           (TurnsEvenly(from, before, after) & TurnsEvenly(from, after, before)) != 0 &&
           CanSetOut(from, after);
  }

 private:
  bool CanSetOut(Cell from, StraightRun run) const {
    return (space_.StepsFrom(from) >> DirectionOf(run.heading) & 1) != 0;
  }

  // 1 or 0. It leaves out the first step, since a run does not pay for the cell that it starts
  // from.
  unsigned TurnsEvenly(Cell from, StraightRun first, StraightRun second) const {
    const bool there =
        table_.Joins(from + first.heading, DirectionOf(first.heading), first.steps - 1);
    const bool onward = table_.Joins(EndOf(from, first), DirectionOf(second.heading), second.steps);
    return static_cast<unsigned>(there) & static_cast<unsigned>(onward);
  }

  const Space space_;
  const EvenRuns& table_;
};

}  // namespace wayline::server
