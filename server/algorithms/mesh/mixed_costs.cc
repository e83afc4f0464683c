#include "server/algorithms/mesh/mixed_costs.h"

#include <cstddef>
#include <optional>
#include <utility>

#include "server/algorithms/mesh/portal_search.h"
#include "server/algorithms/mesh/route_costs.h"

namespace wayline::server {
namespace {

// A corridor can hold a route against a vertex in the open, which it had better pass on the other
// side. This leaves out each turn that is no cheaper than going straight.
MeshRoute WithoutNeedlessTurns(const MeshView& view, const MeshRoute& route, Budget& budget) {
  MeshRoute straighter = {.points = {route.points.front()}};
  const auto is_needless = [&](const MeshSpot& from, const MeshSpot& turn, const MeshSpot& to) {
    const MeshRay straight = WalkToward(view, from, to.point, budget);
    return straight.clear && straight.cost <= WalkToward(view, from, turn.point, budget).cost +
                                                  WalkToward(view, turn, to.point, budget).cost;
  };
  std::vector<MeshSpot>& points = straighter.points;
  std::size_t walk_begins = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    if (const MeshLink* link = route.LinkAt(i - 1)) {
      straighter.links.push_back({points.size() - 1, link});
      walk_begins = points.size();
    }
    while (points.size() > walk_begins + 1 &&
           is_needless(points.end()[-2], points.back(), route.points[i])) {
      points.pop_back();
    }
    points.push_back(route.points[i]);
  }
  return straighter;
}

}  // namespace

void CheapenOnMixedCosts(const MeshTrip& trip, SearchContext& context, MeshPath& path) {
  path.algorithm = "portals";
  for (const Crossings crossings : {Crossings::kMidpoints, Crossings::kSpread}) {
    std::optional<Corridor> corridor = SearchPortals(trip, crossings, context);
    if (!corridor) return;
    corridor->Cheapen(trip, context.budget);
    MeshRoute route;
    corridor->Trace(trip.view, route);
    route = WithoutNeedlessTurns(trip.view, route, context.budget);
    const double cost = CostOfRoute(trip.view, route, context.budget);
    if (cost >= path.cost) continue;
    static_cast<MeshRoute&>(path) = std::move(route);
    path.cost = cost;
    path.goal_index = corridor->target->index;
  }
}

}  // namespace wayline::server
