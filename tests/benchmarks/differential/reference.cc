#include "tests/benchmarks/differential/reference.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

constexpr double kNoWay = std::numeric_limits<double>::infinity();

}  // namespace

Reference::Reference(const MapView& view, Cell start, Avoid avoid, Workspace& workspace)
    : open_(view, avoid, start, workspace),
      space_(Space(view, open_.rows()).Unrounded()),
      costs_(static_cast<std::size_t>(view.width()) * view.height(), kNoWay) {
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto offer = [&](Cell cell, double cost) {
    const int index = cell.y * view.width() + cell.x;
    if (cost < costs_[index]) queue.emplace(costs_[index] = cost, index);
  };
  for (offer(start, 0); !queue.empty();) {
    const Entry entry = queue.top();
    queue.pop();
    if (entry.first > costs_[entry.second]) continue;
    const Cell cell =
        reached_.emplace_back(Cell{entry.second % view.width(), entry.second / view.width()});
    space_.ForEachStep(cell, [&](Cell next, int direction) {
      offer(next, entry.first + space_.Price(next, direction));
    });
    space_.ForEachHopFrom(cell, [&](const Hop& hop) { offer(hop.to, entry.first + hop.cost); });
  }
}

Reference::Expected Reference::Expect(const PathQuery& query, const PathOptions& options) const {
  double cheapest = kNoWay;
  for (const Cell goal : query.goals) cheapest = std::min(cheapest, CostTo(goal));
  if (query.range == 0 && cheapest != kNoWay) return {Outcome::kFound, cheapest};
  if (query.range == 0 && !options.partial) return {};

  const Problem problem = {.view = space_.view(),
                           .rows = open_.rows(),
                           .columns = open_.columns(),
                           .start = query.start,
                           .goals = query.goals,
                           .range = query.range,
                           .require_sight = query.require_sight && query.range > 0,
                           .options = options,
                           .passable_cells = &open_.passable_cells()};
  const GoalSet goals(problem, Heuristic::kZero);
  std::pair nearest(kNoWay, kNoWay);
  for (const Cell cell : reached_) {
    if (goals.Arrived(cell)) return {Outcome::kFound, CostTo(cell)};
    if (options.partial) nearest = std::min(nearest, {goals.Remoteness(cell), CostTo(cell)});
  }
  return options.partial ? Expected{Outcome::kPartial, nearest.second} : Expected{};
}

double Reference::CostOf(std::span<const Cell> path) const {
  const Lattice& lattice = space_.lattice();
  double cost = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Cell to = path[i];
    if (!space_.open().TestAnywhere(to)) return kNoWay;
    double walked = lattice.IsRun(path[i - 1], to) ? 0 : kNoWay;
    for (Cell cell = path[i - 1], next; cell != to && walked != kNoWay; cell = next) {
      next = lattice.NextOnRun(cell, to);
      walked += space_.IsStep(cell, next) ? space_.Price(next, DirectionOf(next - cell)) : kNoWay;
    }
    const Hop* hop = space_.HopBetween(path[i - 1], to);
    cost += hop != nullptr ? std::min(walked, hop->cost) : walked;
  }
  return cost;
}

}  // namespace wayline::server
