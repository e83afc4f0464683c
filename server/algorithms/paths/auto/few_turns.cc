#include "server/algorithms/paths/auto/few_turns.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

#include "server/spaces/square/clear_run.h"
#include "server/spaces/square/terrain_run.h"

namespace wayline::server {
namespace {

// A straight run, in the lattice's axial coordinates.
struct Run {
  Cell heading;
  int steps = 0;
};

class RunChecker {
 public:
  explicit RunChecker(const Problem& problem)
      : problem_(problem),
        space_(problem.space()),
        view_(problem.view),
        lattice_(view_.lattice()) {}

  Cell EndOf(Cell from, Run run) const {
    return lattice_.FromAxial(lattice_.ToAxial(from) + run.heading * run.steps);
  }

  // Whether the run can be walked, and enters only ground of that cost.
  bool IsEven(Cell from, Run run, double cost) const {
    if (lattice_.hex()) return IsEvenOnHexes(from, run, cost);
    const Cell to = from + run.heading * run.steps;
    const bool clear = from.y == to.y   ? IsRunClear(problem_.rows, to.y, from.x, to.x)
                       : from.x == to.x ? IsRunClear(problem_.columns, to.x, from.y, to.y)
                                        : IsDiagonalClear(from, run);
    return clear && CostsAlike(from, run, cost);
  }

  // Whether a run that can be walked enters only ground of that cost.
  bool CostsAlike(Cell from, Run run, double cost) const {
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
  bool TurnsOnEvenGround(Cell from, Run first, Run second, double cost) const {
    const Cell elbow = EndOf(from, first);
    return problem_.rows.TestAnywhere(elbow) && IsEven(from, first, cost) &&
           IsEven(elbow, second, cost);
  }

  // Where the two runs, in one order or the other, turn on even ground.
  std::optional<Cell> ElbowOf(Cell from, Run first, Run second, double cost) const {
    for (int order = 0; order < 2; ++order, std::swap(first, second)) {
      if (TurnsOnEvenGround(from, first, second, cost)) return EndOf(from, first);
    }
    return std::nullopt;
  }

 private:
  bool IsDiagonalClear(Cell from, Run run) const {
    if (view_.diagonal() == Diagonal::kStrict) {
      return IsStrictDiagonalClear(problem_.rows, from, run.heading, run.steps);
    }
    for (; run.steps > 0; --run.steps, from = from + run.heading) {
      if (!CanStep(problem_.rows, view_.diagonal(), from, run.heading)) return false;
    }
    return true;
  }

  bool IsEvenOnHexes(Cell from, Run run, double cost) const {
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
};

struct Leg {
  Run run;  // A link's has no steps, and a heading that no other has.
  Cell end;
};

struct LegList {
  void Trim() { TrimList(legs); }
  std::size_t bytes() const { return BytesOf(legs); }

  std::vector<Leg> legs;
};

// Joins the path's points into whole legs, after one that only marks its start. Returns how many.
template <bool FlatSquare>
std::size_t ListLegs(const Space& space, std::span<const Cell> path, Leg* legs) {
  const Lattice& lattice = space.lattice();
  std::size_t last = 0;
  Run run;
  legs[0] = {run, path[0]};
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Cell from = path[i - 1];
    const Cell to = path[i];
    if (from == to) continue;
    Run more = {StepToward(from, to), std::max(std::abs(to.x - from.x), std::abs(to.y - from.y))};
    if (!FlatSquare) {
      more = space.HopBetween(from, to) != nullptr
                 ? Run{{2, static_cast<int>(i)}, 0}
                 : Run{lattice.Heading(from, to), lattice.StepsBetween(from, to)};
    }
    // Without a branch, since no processor can predict where a path turns.
    const int goes_on = static_cast<int>(more.heading.x == run.heading.x) &
                        static_cast<int>(more.heading.y == run.heading.y);
    run = {more.heading, more.steps + goes_on * run.steps};
    legs[last += 1 - goes_on] = {run, to};
  }
  return last + 1;
}

// Where three legs go one way, another and the first again, tries to make two of them.
class Unkinker {
 public:
  Unkinker(const Problem& problem, Leg* legs) : problem_(problem), runs_(problem), legs_(legs) {}

  // Rewrites the legs in place. Returns how many are left.
  std::size_t Rewrite(std::size_t count) {
    steps_left_ = 4096 + 64 * count;
    for (std::size_t next = 1, tried_until = 0; next < count; ++next) {
      if (next >= tried_until) {
        tried_until = EndOfStaircase(next, count);
        next = TryOneElbow(next, tried_until);
      }
      Append(legs_[next]);
      while (last_ >= 3 && legs_[last_].run.heading == legs_[last_ - 2].run.heading &&
             FoldLastThree()) {
      }
    }
    return last_ + 1;
  }

 private:
  static constexpr std::size_t kLeastStairs = 4;

  // Past the legs from `first` on that go in two directions by turns.
  std::size_t EndOfStaircase(std::size_t first, std::size_t count) const {
    std::size_t end = first + 2;
    while (end < count && legs_[end].run.heading == legs_[end - 2].run.heading) ++end;
    return end - first >= kLeastStairs ? end : first + 1;
  }

  // Most staircases cross open ground, where one look at a single elbow is far quicker than folding
  // them a leg at a time. Returns the position of the staircase's first leg from then on.
  std::size_t TryOneElbow(std::size_t first, std::size_t end) {
    if (end - first < kLeastStairs) return first;
    Run runs[2] = {{legs_[first].run.heading}, {legs_[first + 1].run.heading}};
    for (std::size_t leg = first; leg < end; ++leg)
      runs[(leg - first) % 2].steps += legs_[leg].run.steps;
    const Cell from = legs_[last_].end;
    for (int order = 0; order < 2; ++order, std::swap(runs[0], runs[1])) {
      const Cell elbow = runs_.EndOf(from, runs[0]);
      if (!runs_.TurnsOnEvenGround(from, runs[0], runs[1], problem_.view.cheapest_cost())) continue;
      legs_[end - 2] = {runs[0], elbow};
      legs_[end - 1].run = runs[1];
      return end - 2;
    }
    return first;
  }

  void Append(Leg leg) {
    if (leg.run.heading == legs_[last_].run.heading) leg.run.steps += legs_[last_--].run.steps;
    legs_[++last_] = leg;
  }

  bool FoldLastThree() {
    if (legs_[last_ - 1].run.steps == 0) return false;
    // The middle leg changes places with one of the others. The shorter is the quicker to check.
    const bool third_is_shorter = legs_[last_].run.steps <= legs_[last_ - 2].run.steps;
    std::size_t leg = last_ - (third_is_shorter ? 1 : 2);
    if (!CanSwapWithNext(leg) && !CanSwapWithNext(leg = last_ - (third_is_shorter ? 2 : 1)))
      return false;
    std::swap(legs_[leg].run, legs_[leg + 1].run);
    legs_[leg].end = runs_.EndOf(legs_[leg - 1].end, legs_[leg].run);
    const std::size_t third = last_;
    last_ -= 3;
    for (std::size_t again = third - 2; again <= third; ++again) Append(legs_[again]);
    return true;
  }

  // Whether the two legs cost the same in the other order, being all on even ground.
  bool CanSwapWithNext(std::size_t leg) {
    const Space space = problem_.space();
    const Cell from = legs_[leg - 1].end;
    const Run before = legs_[leg].run;
    const Run after = legs_[leg + 1].run;
    const Cell elbow = runs_.EndOf(from, after);
    if (!space.open().TestAnywhere(elbow)) return false;
    const double cost = space.CostAt(elbow);
    if (cost != space.CostAt(legs_[leg].end) || cost != space.CostAt(legs_[leg + 1].end) ||
        (steps_left_ -= before.steps + after.steps) < 0 ||
        !runs_.TurnsOnEvenGround(from, after, before, cost)) {
      return false;
    }
    // On the cheapest ground they cannot cost more than they did.
    return cost == problem_.view.cheapest_cost() ||
           (runs_.CostsAlike(from, before, cost) && runs_.CostsAlike(legs_[leg].end, after, cost));
  }

  const Problem& problem_;
  const RunChecker runs_;
  Leg* const legs_;
  std::size_t last_ = 0;  // Of the legs written.
  std::int64_t steps_left_ = 0;
};

}  // namespace

bool FindElbow(const Problem& problem, Cell goal, std::vector<Cell>& path) {
  const MapView& view = problem.view;
  const double cost = view.cheapest_cost();
  if (problem.space().CostAt(goal) != cost) return false;
  const Cell gap = view.lattice().ToAxial(goal) - view.lattice().ToAxial(problem.start);
  const Cell sign = StepToward({}, gap);
  const int dx = std::abs(gap.x);
  const int dy = std::abs(gap.y);
  Run first = {{0, sign.y}, dy};
  Run second = {{sign.x, 0}, dx};
  // In axial coordinates, hexes have only the diagonal whose two signs differ.
  if (view.lattice().hex() ? sign.x != sign.y : view.diagonal() != Diagonal::kNone) {
    second = {dx > dy ? second.heading : first.heading, std::abs(dx - dy)};
    first = {sign, std::min(dx, dy)};
  }
  const std::optional<Cell> elbow = RunChecker(problem).ElbowOf(problem.start, first, second, cost);
  if (elbow) path.assign({problem.start, *elbow, goal});
  return elbow.has_value();
}

[[gnu::flatten]] void Unkink(const Problem& problem, Workspace& workspace,
                             std::vector<Cell>& path) {
  if (path.size() <= 3) return;
  std::vector<Leg>& legs = workspace.Get<LegList>().legs;
  if (legs.size() < path.size()) legs.resize(path.size());
  const std::size_t count = problem.view.IsFlatSquare()
                                ? ListLegs<true>(problem.space(), path, legs.data())
                                : ListLegs<false>(problem.space(), path, legs.data());
  path.resize(Unkinker(problem, legs.data()).Rewrite(count));
  for (std::size_t i = 0; i < path.size(); ++i) path[i] = legs[i].end;
}

}  // namespace wayline::server
