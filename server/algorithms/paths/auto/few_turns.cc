#include "server/algorithms/paths/auto/few_turns.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>

#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

// A straight run, in the lattice's axial coordinates.
struct Run {
  Cell heading;
  int steps = 0;
};

class Walker {
 public:
  explicit Walker(const Problem& problem)
      : problem_(problem), view_(problem.view), lattice_(view_.lattice()) {}

  Cell EndOf(Cell from, Run run) const {
    return lattice_.FromAxial(lattice_.ToAxial(from) + run.heading * run.steps);
  }

  // Whether the run can be walked, and enters only ground of that cost.
  bool IsEven(Cell from, Run run, double cost) const {
    if (lattice_.hex()) return IsEvenOnHexes(from, run, cost);
    const Cell to = from + run.heading * run.steps;
    if (from.x != to.x && from.y != to.y) {
      for (; from != to; from = from + run.heading) {
        if (!CanStep(problem_.rows, view_.diagonal(), from, run.heading)) return false;
        if (!view_.uniform() && view_.CostAt(from + run.heading) != cost) return false;
      }
      return true;
    }
    return (from.y == to.y ? IsRunClear(problem_.rows, to.y, from.x, to.x)
                           : IsRunClear(problem_.columns, to.x, from.y, to.y)) &&
           CostsAlike(from, run, cost);
  }

  // Whether a run that can be walked enters only ground of that cost.
  bool CostsAlike(Cell from, Run run, double cost) const {
    if (view_.uniform()) return true;
    if (lattice_.hex()) return IsEvenOnHexes(from, run, cost);
    for (int left = run.steps; left > 0; --left) {
      if (view_.CostAt(from = from + run.heading) != cost) return false;
    }
    return true;
  }

  // Where the two runs, in one order or the other, turn on even ground.
  std::optional<Cell> ElbowOf(Cell from, Run first, Run second, double cost) const {
    for (int order = 0; order < 2; ++order, std::swap(first, second)) {
      const Cell elbow = EndOf(from, first);
      if (view_.Contains(elbow) && IsEven(from, first, cost) && IsEven(elbow, second, cost)) {
        return elbow;
      }
    }
    return std::nullopt;
  }

 private:
  bool IsEvenOnHexes(Cell from, Run run, double cost) const {
    for (int step = 1; step <= run.steps; ++step) {
      const Cell cell = EndOf(from, {run.heading, step});
      if (!problem_.rows.Test(cell) || view_.CostAt(cell) != cost) return false;
    }
    return true;
  }

  const Problem& problem_;
  const MapView& view_;
  const Lattice& lattice_;
};

// Rewrites a path in place, a leg at a time. Where the last three legs go one way, another and the
// first again, it tries to make two of them.
class Unkinker {
 public:
  Unkinker(const Problem& problem, std::vector<Cell>& path)
      : problem_(problem), lattice_(problem.view.lattice()), walker_(problem), path_(path) {}

  void Rewrite() {
    for (std::size_t next = 1; next < path_.size(); ++next) {
      const Cell to = path_[next];
      if (to == path_[last_]) continue;
      if (problem_.space().HopBetween(path_[last_], to) != nullptr) {
        path_[++last_] = to;
        fixed_ = last_;
        continue;
      }
      // A leg is whole, and worth a look, only once the path turns from it.
      if (last_ > fixed_ && !GoesOnTo(to)) Straighten();
      if (last_ == fixed_ || !GoesOnTo(to)) ++last_;
      path_[last_] = to;
    }
    Straighten();
    path_.resize(last_ + 1);
  }

 private:
  bool GoesOnTo(Cell to) const {
    return lattice_.Heading(path_[last_ - 1], path_[last_]) == lattice_.Heading(path_[last_], to);
  }
  Run LegTo(std::size_t point) const {
    return {lattice_.Heading(path_[point - 1], path_[point]),
            lattice_.StepsBetween(path_[point - 1], path_[point])};
  }

  void Straighten() {
    while (last_ >= fixed_ + 3 && FoldLastThree()) {
    }
  }

  bool FoldLastThree() {
    const Run first = LegTo(last_ - 2);
    const Run third = LegTo(last_);
    if (first.heading != third.heading) return false;
    const Run middle = LegTo(last_ - 1);
    // Only the middle leg and one other move. The shorter of those is the cheaper to check.
    const bool forward_first = third.steps <= first.steps;
    for (const bool forward : {forward_first, !forward_first}) {
      if (!(forward ? Swap(last_ - 1, middle, third) : Swap(last_ - 2, first, middle))) continue;
      const Cell from = path_[last_ - 3];
      const Cell to = path_[last_--];
      path_[last_ - 1] =
          walker_.EndOf(from, forward ? Run{first.heading, first.steps + third.steps} : middle);
      path_[last_] = to;
      if (last_ >= fixed_ + 3 && LegTo(last_ - 2).heading == LegTo(last_ - 1).heading) {
        path_[last_ - 2] = path_[last_ - 1];
        path_[--last_] = to;
      }
      return true;
    }
    return false;
  }

  // Whether the two legs that meet at a point cost the same in the other order.
  bool Swap(std::size_t point, Run before, Run after) {
    if ((steps_left_ -= before.steps + after.steps) < 0) return false;
    const Cell from = path_[point - 1];
    const Cell elbow = walker_.EndOf(from, after);
    const double cost = problem_.space().CostAt(path_[point + 1]);
    return problem_.view.Contains(elbow) && problem_.rows.Test(elbow) &&
           walker_.IsEven(from, after, cost) && walker_.IsEven(elbow, before, cost) &&
           walker_.CostsAlike(from, before, cost) && walker_.CostsAlike(path_[point], after, cost);
  }

  const Problem& problem_;
  const Lattice& lattice_;
  const Walker walker_;
  std::vector<Cell>& path_;
  std::size_t last_ = 0;   // Of the points written.
  std::size_t fixed_ = 0;  // It and the points before it stay, since a link may end there.
  std::int64_t steps_left_ = 4096 + 16 * std::ssize(path_);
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
  const std::optional<Cell> elbow = Walker(problem).ElbowOf(problem.start, first, second, cost);
  if (elbow) path.assign({problem.start, *elbow, goal});
  return elbow.has_value();
}

[[gnu::flatten]] void Unkink(const Problem& problem, std::vector<Cell>& path) {
  if (path.size() > 3) Unkinker(problem, path).Rewrite();
}

}  // namespace wayline::server
