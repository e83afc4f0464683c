#include "server/algorithms/mesh/route_costs.h"

#include <cmath>
#include <cstddef>

namespace wayline::server {
namespace {

double CostOfWalk(const MeshView& view, const MeshSpot& from, const MeshSpot& to, Budget& budget) {
  if (view.uniform()) return view.cheapest_cost() * Distance(from.at(), to.at());
  const MeshRay ray = WalkToward(view, from, to.point, budget);
  return ray.clear ? ray.cost : HUGE_VAL;
}

}  // namespace

MeshRay WalkToward(const MeshView& view, const MeshSpot& from, Point3 to, Budget& budget) {
  constexpr int kWorkForEachRay = 16;
  if (!budget.Work(kWorkForEachRay)) return {.end = from};
  MeshRay ray = CastRay(view, from, FromAbove(to));
  // On an edge, the position may have the height of either side of a step.
  const double reach = kStandingReach + view.content().source().join_height;
  ray.clear &= std::abs(ray.end.point.y - to.y) <= reach;
  return ray;
}

double LeastCostOf(const MeshView& view, const MeshRoute& route) {
  double cost = 0;
  auto link = route.links.begin();
  for (std::size_t i = 0; i + 1 < route.points.size(); ++i) {
    cost += link != route.links.end() && link->index == i
                ? link++->link->cost
                : view.cheapest_cost() * Distance(route.points[i].at(), route.points[i + 1].at());
  }
  return cost;
}

double CostOfRoute(const MeshView& view, const MeshRoute& route, Budget& budget) {
  if (view.uniform()) return LeastCostOf(view, route);
  double cost = 0;
  for (std::size_t i = 0; i + 1 < route.points.size(); ++i) {
    const MeshLink* link = route.LinkAt(i);
    cost += link != nullptr ? link->cost
                            : CostOfWalk(view, route.points[i], route.points[i + 1], budget);
  }
  return cost;
}

void CutAtCost(const MeshView& view, double max_cost, Budget& budget, MeshRoute& route) {
  for (std::size_t i = 0; i + 1 < route.points.size(); ++i) {
    const MeshSpot from = route.points[i];
    const MeshSpot to = route.points[i + 1];
    const MeshLink* link = route.LinkAt(i);
    const double cost = link != nullptr ? link->cost : CostOfWalk(view, from, to, budget);
    if (cost <= max_cost) {
      max_cost -= cost;
      continue;
    }
    route.points.resize(i + 1);
    std::erase_if(route.links, [&](const MeshLinkUse& use) { return use.index >= i; });
    if (link != nullptr) return;
    // The leg may cross any terrains, so halve it.
    constexpr int kHalvings = 40;
    MeshSpot end = from;
    double share = 0;
    for (int halving = 1; halving <= kHalvings && budget.Work(16); ++halving) {
      const double further = share + std::ldexp(1, -halving);
      const MeshRay ray = CastRay(view, from, Between(from.at(), to.at(), further));
      if (!ray.clear || ray.cost > max_cost) continue;
      share = further;
      end = ray.end;
    }
    return route.WalkTo(end);
  }
}

}  // namespace wayline::server
