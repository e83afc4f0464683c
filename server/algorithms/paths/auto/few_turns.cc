#include "server/algorithms/paths/auto/few_turns.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <utility>

#include "server/algorithms/paths/auto/run_checks.h"

namespace wayline::server {
namespace {

// How many steps may be checked on the map itself, which keeps a path's time linear.
constexpr std::size_t kLeastStepsChecked = 4096;
constexpr std::size_t kStepsCheckedPerLeg = 64;

struct Leg {
  StraightRun run;  // A link's has no steps, and a heading that no other has.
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
  StraightRun run;
  legs[0] = {run, path[0]};
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Cell from = path[i - 1];
    const Cell to = path[i];
    if (from == to) continue;
    StraightRun more = {StepToward(from, to),
                        std::max(std::abs(to.x - from.x), std::abs(to.y - from.y))};
    if (!FlatSquare) {
      more = space.HopBetween(from, to) != nullptr
                 ? StraightRun{{2, static_cast<int>(i)}, 0}
                 : StraightRun{lattice.Heading(from, to), lattice.StepsBetween(from, to)};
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
template <typename Checker>
class Unkinker {
 public:
  Unkinker(Checker runs, Leg* legs) : runs_(runs), legs_(legs) {}

  // Rewrites the legs in place. Returns how many are left.
  std::size_t Rewrite(std::size_t count) {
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
    StraightRun runs[2] = {{legs_[first].run.heading}, {legs_[first + 1].run.heading}};
    for (std::size_t leg = first; leg < end; ++leg)
      runs[(leg - first) % 2].steps += legs_[leg].run.steps;
    const Cell from = legs_[last_].end;
    for (int order = 0; order < 2; ++order, std::swap(runs[0], runs[1])) {
      if (!runs_.TurnsOnCheapestGround(from, runs[0], runs[1])) continue;
      legs_[end - 2] = {runs[0], runs_.EndOf(from, runs[0])};
      legs_[end - 1].run = runs[1];
      return end - 2;
    }
    return first;
  }

  void Append(Leg leg) {
    if (leg.run.heading == legs_[last_].run.heading) {
      leg.run.steps += legs_[last_--].run.steps;
      stuck_ = 0;
    }
    legs_[++last_] = leg;
  }

  bool FoldLastThree() {
    if (legs_[last_ - 1].run.steps == 0) return false;
    // The middle leg changes places with one of the others. The shorter is the quicker to check.
    const bool third_is_shorter = legs_[last_].run.steps <= legs_[last_ - 2].run.steps;
    std::size_t leg = last_ - (third_is_shorter ? 1 : 2);
    if (!CanSwapWithNext(leg) && !CanSwapWithNext(leg = last_ - (third_is_shorter ? 2 : 1))) {
      stuck_ = last_ - 1;
      return false;
    }
    std::swap(legs_[leg].run, legs_[leg + 1].run);
    legs_[leg].end = runs_.EndOf(legs_[leg - 1].end, legs_[leg].run);
    stuck_ = 0;
    const std::size_t third = last_;
    last_ -= 3;
    for (std::size_t again = third - 2; again <= third; ++again) Append(legs_[again]);
    return true;
  }

  bool CanSwapWithNext(std::size_t leg) {
    return leg != stuck_ && runs_.CanSwap(legs_[leg - 1].end, legs_[leg].run, legs_[leg + 1].run);
  }

  Checker runs_;
  Leg* const legs_;
  std::size_t last_ = 0;   // Of the legs written.
  std::size_t stuck_ = 0;  // A leg that is known not to swap with the next, if not 0.
};

}  // namespace

bool FindElbow(const Problem& problem, Cell goal, std::vector<Cell>& path) {
  const MapView& view = problem.view;
  if (problem.space().CostAt(goal) != view.cheapest_cost()) return false;
  const Cell gap = view.lattice().ToAxial(goal) - view.lattice().ToAxial(problem.start);
  const Cell sign = StepToward({}, gap);
  const int dx = std::abs(gap.x);
  const int dy = std::abs(gap.y);
  StraightRun first = {{0, sign.y}, dy};
  StraightRun second = {{sign.x, 0}, dx};
  // In axial coordinates, hexes have only the diagonal whose two signs differ.
  if (view.lattice().hex() ? sign.x != sign.y : view.diagonal() != Diagonal::kNone) {
    second = {dx > dy ? second.heading : first.heading, std::abs(dx - dy)};
    first = {sign, std::min(dx, dy)};
  }
  const RunChecker runs(problem);
  for (int order = 0; order < 2; ++order, std::swap(first, second)) {
    if (!runs.TurnsOnCheapestGround(problem.start, first, second)) continue;
    path.assign({problem.start, runs.EndOf(problem.start, first), goal});
    return true;
  }
  return false;
}

[[gnu::flatten]] void Unkink(const Problem& problem, Workspace& workspace, std::vector<Cell>& path,
                             const EvenRuns* even_runs) {
  if (path.size() <= 3) return;
  std::vector<Leg>& legs = workspace.Get<LegList>().legs;
  if (legs.size() < path.size()) legs.resize(path.size());
  const std::size_t count = problem.view.IsFlatSquare()
                                ? ListLegs<true>(problem.space(), path, legs.data())
                                : ListLegs<false>(problem.space(), path, legs.data());
  const std::size_t most_steps = kLeastStepsChecked + kStepsCheckedPerLeg * count;
  path.resize(even_runs != nullptr
                  ? Unkinker(TabledRunChecker(problem, *even_runs), legs.data()).Rewrite(count)
                  : Unkinker(RunChecker(problem, most_steps), legs.data()).Rewrite(count));
  for (std::size_t i = 0; i < path.size(); ++i) path[i] = legs[i].end;
}

}  // namespace wayline::server
