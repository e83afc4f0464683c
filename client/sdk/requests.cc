#include "wayline/requests.h"

#include <string>

namespace wayline {
namespace {

void AddCells(google::protobuf::RepeatedPtrField<v1::Cell>* list, std::span<const Cell> cells) {
  for (const Cell cell : cells) SetCell(list->Add(), cell);
}

v1::CostOverride& AddOverride(v1::Profile& profile, std::string_view symbol) {
  v1::CostOverride& change = *profile.add_costs();
  change.mutable_terrain()->set_symbol(std::string(symbol));
  return change;
}

}  // namespace

v1::Group& AddGroup(v1::Batch& batch, std::string_view map, std::string_view algorithm) {
  v1::Group& group = *batch.add_groups();
  group.set_map(std::string(map));
  group.set_algorithm(std::string(algorithm));
  return group;
}

v1::Query& AddPath(v1::Group& group, Cell start, Cell goal) {
  return AddPathToNearest(group, start, {&goal, 1});
}

v1::Query& AddPathToNearest(v1::Group& group, Cell start, std::span<const Cell> goals) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_path()->mutable_start(), start);
  AddCells(query.mutable_path()->mutable_goals(), goals);
  return query;
}

v1::Query& AddSight(v1::Group& group, Cell from, Cell to) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_sight()->mutable_from(), from);
  SetCell(query.mutable_sight()->mutable_to(), to);
  return query;
}

v1::Query& AddReachable(v1::Group& group, Cell start, Cell goal) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_reachable()->mutable_start(), start);
  SetCell(query.mutable_reachable()->mutable_goal(), goal);
  return query;
}

v1::Query& AddArea(v1::Group& group, Cell start, double max_cost) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_area()->mutable_start(), start);
  query.mutable_area()->set_max_cost(max_cost);
  return query;
}

v1::Query& AddRandomCell(v1::Group& group, Cell start, double radius_cells, std::uint64_t seed) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_random_cell()->mutable_start(), start);
  query.mutable_random_cell()->set_radius_cells(radius_cells);
  query.mutable_random_cell()->set_seed(seed);
  return query;
}

v1::Query& AddFlee(v1::Group& group, Cell start, std::span<const Cell> threats,
                   double distance_cells) {
  v1::Query& query = *group.add_queries();
  SetCell(query.mutable_flee()->mutable_start(), start);
  AddCells(query.mutable_flee()->mutable_threats(), threats);
  query.mutable_flee()->set_distance_cells(distance_cells);
  return query;
}

v1::Query& AddIntercept(v1::Group& group, Cell start, std::span<const Cell> route, double speed,
                        double target_speed) {
  v1::Query& query = *group.add_queries();
  v1::InterceptQuery& intercept = *query.mutable_intercept();
  SetCell(intercept.mutable_start(), start);
  AppendCells(intercept.mutable_route_xy(), intercept.mutable_route_floors(), route);
  intercept.set_speed_cost_per_second(speed);
  intercept.set_target_speed_cost_per_second(target_speed);
  return query;
}

v1::Query& AddValidate(v1::Group& group, std::span<const Cell> path) {
  v1::Query& query = *group.add_queries();
  v1::ValidateQuery& validate = *query.mutable_validate();
  AppendCells(validate.mutable_xy(), validate.mutable_floors(), path);
  return query;
}

v1::Query& AddValidateAnswer(v1::Group& group, const v1::PathAnswer& path) {
  v1::Query& query = AddValidate(group, Waypoints(path));
  query.mutable_validate()->set_any_angle(path.any_angle());
  *query.mutable_validate()->mutable_links() = path.links();
  return query;
}

v1::Query& AddMatrix(v1::Group& group, std::span<const Cell> starts, std::span<const Cell> goals) {
  v1::Query& query = *group.add_queries();
  v1::MatrixQuery& matrix = *query.mutable_matrix();
  AppendCells(matrix.mutable_starts_xy(), matrix.mutable_starts_floors(), starts);
  AppendCells(matrix.mutable_goals_xy(), matrix.mutable_goals_floors(), goals);
  return query;
}

v1::Query& AddAssignment(v1::Group& group, std::span<const Cell> starts,
                         std::span<const Cell> goals) {
  v1::Query& query = AddMatrix(group, starts, goals);
  query.mutable_matrix()->set_assign(true);
  query.mutable_matrix()->set_omit_costs(true);
  return query;
}

void ShareGoals(v1::Group& group, std::span<const Cell> goals) {
  AppendCells(group.mutable_goals_xy(), group.mutable_goals_floors(), goals);
}

void ShareAvoidedCells(v1::Group& group, std::span<const Cell> cells) {
  AppendCells(group.mutable_avoid_xy(), group.mutable_avoid_floors(), cells);
}

v1::Query& AddPathToSharedGoals(v1::Group& group, Cell start) {
  return AddPathToNearest(group, start, {});
}

void AddAvoidedCells(v1::Query& query, std::span<const Cell> cells) {
  AppendCells(query.mutable_avoid_xy(), query.mutable_avoid_floors(), cells);
}

void OverrideCost(v1::Profile& profile, std::string_view symbol, double cost) {
  AddOverride(profile, symbol).set_cost(cost);
}

void BlockTerrain(v1::Profile& profile, std::string_view symbol) {
  AddOverride(profile, symbol).set_blocked(true);
}

Rect ToRect(const v1::Rect& rect) {
  return {rect.x(), rect.y(), rect.width(), rect.height(), rect.floor()};
}

void SetRect(v1::Rect* message, Rect rect) {
  message->set_x(rect.x);
  message->set_y(rect.y);
  message->set_width(rect.width);
  message->set_height(rect.height);
  message->set_floor(rect.floor);
}

v1::ExtraCost& AddExtraCost(v1::Group& group, Rect rect, double cost) {
  v1::ExtraCost& extra = AddExtraCost(group, std::span<const Cell>(), cost);
  SetRect(extra.add_rects(), rect);
  return extra;
}

v1::ExtraCost& AddExtraCost(v1::Group& group, std::span<const Cell> cells, double cost) {
  v1::ExtraCost& extra = *group.add_extra_costs();
  extra.set_cost(cost);
  AppendCells(extra.mutable_xy(), extra.mutable_floors(), cells);
  return extra;
}

v1::ExtraCost& AddExtraCostRaster(v1::Group& group, Rect rect, std::span<const std::uint8_t> levels,
                                  double cost_of_a_level) {
  v1::ExtraCost& extra = AddExtraCost(group, std::span<const Cell>(), cost_of_a_level);
  SetRect(extra.mutable_raster()->mutable_rect(), rect);
  extra.mutable_raster()->mutable_levels()->assign(levels.begin(), levels.end());
  return extra;
}

v1::Paint& AddPaint(v1::EditMapRequest& edit, Rect rect, std::string_view symbol) {
  v1::Paint& paint = *edit.add_changes()->mutable_paint();
  paint.mutable_terrain()->set_symbol(std::string(symbol));
  SetRect(paint.add_rects(), rect);
  return paint;
}

v1::Obstacle& AddObstacle(v1::EditMapRequest& edit, std::string_view name, Rect rect) {
  v1::Obstacle& obstacle = *edit.add_changes()->mutable_place_obstacle();
  obstacle.set_name(std::string(name));
  SetRect(obstacle.add_rects(), rect);
  return obstacle;
}

v1::Obstacle& AddHazard(v1::EditMapRequest& edit, std::string_view name, Rect rect,
                        std::string_view symbol) {
  v1::Obstacle& hazard = AddObstacle(edit, name, rect);
  hazard.mutable_terrain()->set_symbol(std::string(symbol));
  hazard.set_hazard(true);
  return hazard;
}

void AddObstacleRemoval(v1::EditMapRequest& edit, std::string_view name) {
  edit.add_changes()->set_remove_obstacle(std::string(name));
}

v1::Link& AddLink(v1::EditMapRequest& edit, std::string_view name, Cell from, Cell to,
                  double cost) {
  v1::Link& link = *edit.add_changes()->mutable_place_link();
  link.set_name(std::string(name));
  SetCell(link.mutable_from(), from);
  SetCell(link.mutable_to(), to);
  link.set_cost(cost);
  return link;
}

v1::Link& AddTwoWayLink(v1::EditMapRequest& edit, std::string_view name, Cell from, Cell to,
                        double cost) {
  v1::Link& link = AddLink(edit, name, from, to, cost);
  link.set_two_way(true);
  return link;
}

void AddLinkRemoval(v1::EditMapRequest& edit, std::string_view name) {
  edit.add_changes()->set_remove_link(std::string(name));
}

v1::Connection& AddKeepConnected(v1::EditMapRequest& edit, Cell from, Cell to) {
  v1::Connection& connection = *edit.add_keep_connected();
  SetCell(connection.mutable_from(), from);
  SetCell(connection.mutable_to(), to);
  return connection;
}

v1::Lifetime Ephemeral(std::uint32_t idle_lease_seconds) {
  v1::Lifetime lifetime;
  lifetime.set_ephemeral(true);
  lifetime.set_idle_lease_seconds(idle_lease_seconds);
  return lifetime;
}

}  // namespace wayline
