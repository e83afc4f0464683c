#include "viewer/model/request_cells.h"

namespace wayline::viewer {

const v1::Query& QueryOf(const v1::Group& request) {
  return request.queries_size() > 0 ? request.queries(0) : v1::Query::default_instance();
}

std::vector<Cell> StartsOf(const v1::Group& request) {
  const v1::Query& query = QueryOf(request);
  if (query.has_path()) return {ToCell(query.path().start())};
  if (query.explain().has_path()) return {ToCell(query.explain().path().start())};
  if (query.has_flee()) return {ToCell(query.flee().start())};
  if (query.has_sight()) return {ToCell(query.sight().from())};
  if (query.has_reachable()) return {ToCell(query.reachable().start())};
  if (query.has_area()) return {ToCell(query.area().start())};
  if (query.has_random_cell()) return {ToCell(query.random_cell().start())};
  if (query.has_intercept()) return {ToCell(query.intercept().start())};
  return UnpackCells(query.matrix().starts_xy(), query.matrix().starts_floors());
}

std::vector<Cell> GoalsOf(const v1::Group& request) {
  const v1::Query& query = QueryOf(request);
  if (query.has_sight()) return {ToCell(query.sight().to())};
  if (query.has_reachable()) return {ToCell(query.reachable().goal())};
  if (!query.has_path() && !query.has_explain() && !query.has_matrix()) return {};
  std::vector<Cell> goals = UnpackCells(query.matrix().goals_xy(), query.matrix().goals_floors());
  const v1::PathQuery& path = query.has_explain() ? query.explain().path() : query.path();
  for (const v1::Cell& goal : path.goals()) goals.push_back(ToCell(goal));
  return goals.empty() ? UnpackCells(request.goals_xy(), request.goals_floors()) : goals;
}

std::vector<Point> MeshStartsOf(const v1::Group& request) {
  const v1::Query& query = QueryOf(request);
  if (query.has_mesh_path()) return {ToPoint(query.mesh_path().start())};
  if (query.explain().has_mesh_path()) return {ToPoint(query.explain().mesh_path().start())};
  if (query.has_mesh_nearest()) return {ToPoint(query.mesh_nearest().position())};
  if (query.has_mesh_height()) return {ToPoint(query.mesh_height().position())};
  if (query.has_mesh_raycast()) return {ToPoint(query.mesh_raycast().from())};
  if (query.has_mesh_reachable()) return {ToPoint(query.mesh_reachable().start())};
  if (query.has_mesh_random_point()) return {ToPoint(query.mesh_random_point().start())};
  return ToPoints(UnpackPoints(query.mesh_matrix().starts_xyz()));
}

std::vector<Point> MeshGoalsOf(const v1::Group& request) {
  const v1::Query& query = QueryOf(request);
  if (query.has_mesh_raycast()) return {ToPoint(query.mesh_raycast().to())};
  if (query.has_mesh_reachable()) return {ToPoint(query.mesh_reachable().goal())};
  std::vector<Point> goals = ToPoints(UnpackPoints(query.mesh_matrix().goals_xyz()));
  for (const v1::Vector3& goal : query.mesh_path().goals()) goals.push_back(ToPoint(goal));
  return goals;
}

}  // namespace wayline::viewer
