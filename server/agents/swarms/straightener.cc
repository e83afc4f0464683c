#include "server/agents/swarms/straightener.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace wayline::server {
namespace {

constexpr double kNoLine = std::numeric_limits<double>::infinity();

double CostOfStep(const MapView& view, Cell from, Cell to) {
  return Space(view).Price(to, DirectionOf(to - from));
}

double LeastConceivableCost(const MapView& view, Cell from, Cell to) {
  const int across = std::abs(to.x - from.x);
  const int down = std::abs(to.y - from.y);
  const int diagonals = view.diagonal() == Diagonal::kNone ? 0 : std::min(across, down);
  return diagonals * view.cheapest_step().diagonal +
         (across + down - 2 * diagonals) * view.cheapest_step().straight;
}

}  // namespace

double CostOfSteps(const MapView& view, std::span<const Cell> path) {
  double cost = 0;
  for (std::size_t i = 1; i < path.size(); ++i) cost += CostOfStep(view, path[i - 1], path[i]);
  return cost;
}

double AppendLine(const Problem& problem, Cell from, Cell to, double limit,
                  std::vector<Cell>& path) {
  const Diagonal rule = problem.view.diagonal();
  const Cell sign = StepToward(from, to);
  const int across = std::abs(to.x - from.x);
  const int down = std::abs(to.y - from.y);
  // Bresenham's line, as an even mix of two kinds of step.
  const Cell usual = across > down ? Cell{sign.x, 0} : Cell{0, sign.y};
  const Cell rare = rule == Diagonal::kNone ? sign - usual : sign;
  const int steps = rule == Diagonal::kNone ? across + down : std::max(across, down);
  const std::size_t size_before = path.size();
  double cost = 0;
  for (int taken = 0, error = steps / 2; taken < steps; ++taken) {
    error += std::min(across, down);
    const Cell step = error >= steps ? rare : usual;
    if (error >= steps) error -= steps;
    const bool legal = CanStep(problem.rows, rule, from, step);
    if (legal) cost += CostOfStep(problem.view, from, from + step);
    if (!legal || cost >= limit) {
      path.resize(size_before);
      return kNoLine;
    }
    from = from + step;
    path.push_back(from);
  }
  return cost;
}

void Straightener::Straighten(const Problem& problem, Budget& budget, std::size_t from,
                              std::vector<Cell>& path) {
  constexpr double kWorthAnotherPass = 0.01;
  while (Pass(problem, budget, from, path) > kWorthAnotherPass) {
  }
}

double Straightener::Pass(const Problem& problem, Budget& budget, std::size_t from,
                          std::vector<Cell>& path) {
  if (path.size() < from + 3) return 0;
  before_.assign(path.begin() + from, path.end());
  path.resize(from + 1);
  cost_to_.resize(before_.size());
  cost_to_[0] = 0;
  for (std::size_t i = 1; i < before_.size(); ++i) {
    cost_to_[i] = cost_to_[i - 1] + CostOfStep(problem.view, before_[i - 1], before_[i]);
  }

  double saved = 0;
  const std::size_t last = before_.size() - 1;
  for (std::size_t here = 0; here < last;) {
    // Try ever nearer cells, until a line is cheaper or the stretch is as cheap as can be.
    std::size_t kept = budget.Work(1 + (last - here) / 32) ? 1 : last - here;
    for (std::size_t span = last - here; span > kept; span = span * 3 / 4) {
      const Cell there = before_[here + span];
      const double cost = cost_to_[here + span] - cost_to_[here];
      if (cost <= LeastConceivableCost(problem.view, before_[here], there)) {
        // Stop short of its end, to look round the corner there from a distance.
        kept = here + span == last ? span : span / 2;
        break;
      }
      if (const double line = AppendLine(problem, before_[here], there, cost, path); line < cost) {
        saved += cost - line;
        here += span;
        kept = 0;
        break;
      }
    }
    path.insert(path.end(), before_.begin() + here + 1, before_.begin() + here + 1 + kept);
    here += kept;
  }
  return saved / cost_to_.back();
}

}  // namespace wayline::server
