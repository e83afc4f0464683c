#include "server/algorithms/mesh/route_costs.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace wayline::server {
namespace {

double CostOfWalk(const MeshView& view, const MeshSpot& from, const MeshSpot& to, Budget& budget) {
  if (view.uniform()) return view.cheapest_cost() * Distance(from.at(), to.at());
  const MeshRay ray = WalkToward(view, from, to.point, budget);
  return ray.clear ? ray.cost : HUGE_VAL;
}

// How far a walk gets for `cost`, which is less than the whole of it costs.
MeshSpot SpotAtCost(const MeshView& view, const MeshSpot& from, const MeshSpot& to, double cost) {
  std::vector<MeshStretch> ground;
  CastRay(view, from, to.point, &ground);
  const auto price_of = [&](const MeshStretch& stretch) {
    return view.CostOf(view.mesh()[stretch.polygon].terrain);
  };
  double walked = 0;
  PolygonId polygon = from.polygon;
  for (auto first = ground.begin(); first != ground.end() && cost > 0;) {
    if (first->end <= walked) {
      ++first;
      continue;
    }
    // Go on the cheapest ground here, until it ends or other ground begins.
    auto cheapest = first;
    auto next = first + 1;
    for (; next != ground.end() && next->begin <= walked; ++next) {
      if (next->end > walked && price_of(*next) < price_of(*cheapest)) cheapest = next;
    }
    const double until = std::min(cheapest->end, next != ground.end() ? next->begin : HUGE_VAL);
    const double affordable = walked + cost / price_of(*cheapest);
    cost = affordable <= until ? 0 : cost - (until - walked) * price_of(*cheapest);
    walked = std::min(until, affordable);
    polygon = cheapest->polygon;
  }
  if (walked == 0) return from;
  return SpotOn(view, polygon, Between(from.at(), to.at(), walked / Distance(from.at(), to.at())));
}

}  // namespace

MeshRay WalkToward(const MeshView& view, const MeshSpot& from, Point3 to, Budget& budget) {
  constexpr int kWorkForEachRay = 16;
  if (!budget.Work(kWorkForEachRay)) return {.end = from};
  MeshRay ray = CastRay(view, from, to, nullptr);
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
    return route.WalkTo(SpotAtCost(view, from, to, max_cost));
  }
}

}  // namespace wayline::server
