#include "server/search/route.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "server/spaces/lines.h"
#include "server/spaces/square/terrain_run.h"

namespace wayline::server {
namespace {

bool CanWalk(const Space& space, Cell from, Cell to, bool any_angle) {
  return (space.lattice().IsRun(from, to) && !FirstIllegalStep(space, from, to)) ||
         (any_angle && InSight(space, from, to));
}

// Calls work(to_axial). Squares get a version of their own, in which that does nothing.
template <typename Work>
auto WithAxialCoordinates(const Lattice& lattice, Work work) {
  return lattice.hex() ? work([&lattice](Cell cell) { return lattice.ToAxial(cell); })
                       : work([](Cell cell) { return cell; });
}

// This holds for hexes too, whose axial diagonals have length 1.
template <typename ToAxial>
double LengthOfRuns(std::span<const Cell> points, double diagonal_length, ToAxial to_axial) {
  std::int64_t along_axes = 0;
  std::int64_t diagonal = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Cell run = to_axial(points[i]) - to_axial(points[i - 1]);
    along_axes += std::abs(run.x) + std::abs(run.y);
    diagonal += std::min(std::abs(run.x), std::abs(run.y));
  }
  return along_axes - 2 * diagonal + diagonal * diagonal_length;
}

// Of the cells that it enters. `from` and `step` are in axial coordinates.
double CostOfRun(const Space& space, Cell from, Cell step, int steps) {
  const MapView& view = space.view();
  double sum = 0;
  if (view.lattice().hex() || view.has_added_costs()) {
    for (; steps > 0; --steps) sum += space.CostAt(view.lattice().FromAxial(from = from + step));
    return sum;
  }
  ForEachTerrainOnRun(view.cells(), from, step, steps, [&](TerrainId terrain) {
    sum += view.CostOf(terrain);
    return true;
  });
  return sum;
}

// Steps along the axes and diagonal ones are summed apart, so that √2 is rounded only once.
double CostOfRuns(const Space& space, std::span<const Cell> points) {
  const Lattice& lattice = space.lattice();
  if (space.uniform()) {
    return space.CostAt(points[0]) * WithAxialCoordinates(lattice, [&](auto to_axial) {
             return LengthOfRuns(points, lattice.Length(1), to_axial);
           });
  }
  double straight = 0;
  double diagonal = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Cell from = lattice.ToAxial(points[i - 1]);
    const Cell to = lattice.ToAxial(points[i]);
    const Cell step = StepToward(from, to);
    double& sum = step.x != 0 && step.y != 0 ? diagonal : straight;
    sum += CostOfRun(space, from, step, lattice.StepsBetween(points[i - 1], points[i]));
  }
  return straight + diagonal * lattice.Length(1);
}

}  // namespace

void NameLinks(const Space& space, Route& route, int max_steps) {
  if (!space.view().has_links() || !route.links.empty()) return;
  for (int i = 0; i + 1 < std::ssize(route.path); ++i) {
    const std::span<const Cell> leg(&route.path[i], 2);
    const Hop* hop = space.HopBetween(leg[0], leg[1]);
    if (hop == nullptr) continue;
    const bool on_foot = space.lattice().StepsBetween(leg[0], leg[1]) <= max_steps &&
                         CanWalk(space, leg[0], leg[1], route.any_angle) &&
                         WalkCost(space, leg, route.any_angle) <= hop->cost;
    if (!on_foot) route.links.push_back({i, hop->link});
  }
}

double WalkCost(const Space& space, std::span<const Cell> points, bool any_angle) {
  if (!any_angle) return CostOfRuns(space, points);
  double cost = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    cost += MeasureLine(space, points[i - 1], points[i]).total;
  }
  return cost;
}

double RouteCost(const Space& space, const Route& route) {
  double cost = 0;
  route.ForEachWalk(
      [&](std::span<const Cell> points) { cost += WalkCost(space, points, route.any_angle); });
  for (const LinkUse& use : route.links) cost += use.link->cost;
  return cost;
}

void KeepTurns(const Lattice& lattice, std::vector<Cell>& points) {
  points.resize(WithAxialCoordinates(lattice, [&](auto to_axial) {
    // Without a branch, since no processor can predict where a path turns.
    std::size_t last = 0;
    int heading = 0;
    Cell from = to_axial(points[0]);
    for (const Cell point : points) {
      const Cell to = to_axial(point);
      const Cell step = StepToward(std::exchange(from, to), to);
      const int direction = 3 * step.y + step.x;
      const int moved = direction != 0 ? 1 : 0;
      last += moved & (direction != heading ? 1 : 0);
      heading += moved * (direction - heading);
      points[last] = point;
    }
    return last + 1;
  }));
}

bool CutAfter(const Lattice& lattice, int max_steps, Route& route) {
  std::vector<Cell>& path = route.path;
  auto next_link = route.links.begin();
  for (int leg = 0; leg + 1 < std::ssize(path); ++leg) {
    const bool by_link = next_link != route.links.end() && next_link->index == leg;
    const int steps = by_link ? 1 : lattice.StepsBetween(path[leg], path[leg + 1]);
    if (max_steps <= 0 || (steps > max_steps && !route.any_angle)) {
      if (max_steps > 0) path[leg + 1] = lattice.NextOnRun(path[leg], path[leg + 1], max_steps);
      path.resize(leg + (max_steps > 0 ? 2 : 1));
      route.links.erase(next_link, route.links.end());
      return true;
    }
    if (by_link) ++next_link;
    max_steps -= steps;
  }
  return false;
}

int CountTurns(const Route& route) {
  int turns = 0;
  route.ForEachWalk(
      [&](std::span<const Cell> points) { turns += std::max<int>(0, std::ssize(points) - 2); });
  return turns;
}

bool CutAtCost(const Space& space, double max_cost, double turn_cost, Route& route) {
  const Lattice& lattice = space.lattice();
  double left = WithRoundingMargin(max_cost);
  int steps = 0;
  Cell heading;  // Zero while a turn is free.
  auto next_link = route.links.begin();
  for (int leg = 0; leg + 1 < std::ssize(route.path); ++leg) {
    const Cell end = route.path[leg + 1];
    const bool by_link = next_link != route.links.end() && next_link->index == leg;
    for (Cell at = route.path[leg], next; at != end; at = next) {
      next = by_link || route.any_angle ? end : lattice.NextOnRun(at, end);
      const Cell before = std::exchange(heading, by_link ? Cell{} : lattice.Heading(at, next));
      if (!by_link && before != Cell{} && before != heading) left -= turn_cost;
      left -=
          by_link ? next_link->link->cost : WalkCost(space, std::array{at, next}, route.any_angle);
      if (left < 0) return CutAfter(lattice, steps, route);
      steps += by_link ? 1 : lattice.StepsBetween(at, next);
    }
    if (by_link) ++next_link;
  }
  return false;
}

}  // namespace wayline::server
