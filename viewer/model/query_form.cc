#include "viewer/model/query_form.h"

#include <algorithm>
#include <cstddef>

#include "wayline/hexes.h"
#include "wayline/mesh_data.h"
#include "wayline/mesh_requests.h"
#include "wayline/requests.h"

namespace wayline::viewer {
namespace {

v1::Profile ProfileOf(const QueryForm& form, const v1::Layout& layout) {
  v1::Profile profile;
  for (const std::string& kind : form.without_link_kinds) profile.add_without_link_kinds(kind);
  if (!IsMesh(layout)) {
    if (!IsHex(layout.topology())) profile.set_diagonal(form.diagonal);
    profile.set_size_cells(form.unit_size);
    profile.set_pay_dearest(form.pay_dearest);
    profile.set_wall_cost(form.wall_cost);
    if (form.wall_cost > 0) profile.set_wall_distance_cells(form.wall_distance);
  }
  // By the legend, since a replaced map may have lost a symbol that the form still holds.
  for (const v1::Terrain& terrain : layout.legend()) {
    if (form.see_through.contains(terrain.symbol()))
      profile.add_see_through()->set_symbol(terrain.symbol());
    const auto cost = form.costs.find(terrain.symbol());
    if (cost == form.costs.end()) continue;
    if (cost->second == QueryForm::kBlocked) {
      BlockTerrain(profile, terrain.symbol());
    } else {
      OverrideCost(profile, terrain.symbol(), cost->second);
    }
  }
  return profile;
}

}  // namespace

void QueryForm::FitTo(const v1::Layout& layout) {
  if (!IsMesh(layout)) {
    mesh_start.reset();
    mesh_goals.clear();
    return;
  }
  start.reset();
  goals.clear();
  danger.clear();
  see_through.clear();
  intercept = smooth = show_search = show_flow_field = false;
  turn_cost = 0;
}

v1::Group QueryForm::ToEmptyGroup(const v1::MapInfo& map) const {
  v1::Group group;
  group.set_map(map.name());
  group.set_min_version(map.version());
  group.set_read_only(true);
  *group.mutable_profile() = ProfileOf(*this, map.layout());
  for (const DangerZone& zone : danger) AddExtraCost(group, zone.area, zone.cost);
  return group;
}

v1::Group QueryForm::ToGroup(const v1::MapInfo& map, const Contender& contender,
                             const v1::PathAnswer& route) const {
  v1::Group group = ToEmptyGroup(map);
  if (contender.algorithm == "aco") group.set_colony(colony);
  group.set_algorithm(contender.algorithm);
  group.mutable_params()->insert(contender.params.begin(), contender.params.end());
  group.mutable_options()->set_partial(partial);
  group.mutable_options()->set_smooth(smooth);
  group.mutable_options()->set_max_expansions(max_expansions);
  group.mutable_options()->set_turn_cost(turn_cost);
  group.mutable_options()->set_max_cost(max_cost);
  if (mesh_start) {
    std::vector<Vector3> ends(mesh_goals.size());
    std::ranges::transform(mesh_goals, ends.begin(), InWorld);
    AddMeshPathToNearest(group, InWorld(*mesh_start), ends).mutable_mesh_path()->set_range(range);
    group.mutable_mesh_options()->set_follow_ground(true);
    return group;
  }
  if (intercept) {
    v1::Query& query =
        AddIntercept(group, start.value_or(Cell{}), Waypoints(route), 1, target_speed);
    *query.mutable_intercept()->mutable_route_links() = route.links();
    return group;
  }
  v1::Query& query = AddPathToNearest(group, start.value_or(Cell{}), goals);
  query.set_seeker(seeker);
  query.mutable_path()->set_range_cells(range);
  query.mutable_path()->set_require_sight(require_sight && range > 0);
  query.mutable_path()->set_seed(seed);
  return group;
}

v1::Group QueryForm::ToRouteGroup(const v1::MapInfo& map) const {
  v1::Group group = ToEmptyGroup(map);
  group.clear_extra_costs();
  // The first leg has no steps, so that a target with one goal has a route too.
  for (std::size_t i = 0; i < goals.size(); ++i)
    AddPath(group, goals[std::max<std::size_t>(i, 1) - 1], goals[i]);
  return group;
}

v1::GetFlowFieldRequest QueryForm::ToFlowFieldRequest(const v1::MapInfo& map) const {
  v1::GetFlowFieldRequest request;
  request.set_map(map.name());
  request.set_min_version(map.version());
  *request.mutable_profile() = ProfileOf(*this, map.layout());
  *request.mutable_extra_costs() = ToEmptyGroup(map).extra_costs();
  for (const Cell goal : goals) SetCell(request.add_goals(), goal);
  return request;
}

v1::PathAnswer JoinLegs(std::span<const v1::Result> legs) {
  v1::PathAnswer route;
  std::vector<Cell> points;
  for (const v1::Result& leg : legs) {
    if (!points.empty()) points.pop_back();
    for (const v1::LinkUse& link : leg.path().links()) {
      v1::LinkUse& moved = *route.add_links() = link;
      moved.set_index(link.index() + points.size());
    }
    for (const Cell point : Waypoints(leg.path())) points.push_back(point);
  }
  AppendCells(route.mutable_xy(), route.mutable_floors(), points);
  return route;
}

}  // namespace wayline::viewer
