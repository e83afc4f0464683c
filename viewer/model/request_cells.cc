#include "viewer/model/request_cells.h"

namespace wayline::viewer {

const v1::Query& QueryOf(const v1::Group& request) {
  return request.queries_size() > 0 ? request.queries(0) : v1::Query::default_instance();
}

std::vector<Cell> StartsOf(const v1::Group& request) {
  const v1::Query& query = QueryOf(request);
  if (query.has_path()) return {ToCell(query.path().start())};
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
  if (!query.has_path() && !query.has_matrix()) return {};
  std::vector<Cell> goals = UnpackCells(query.matrix().goals_xy(), query.matrix().goals_floors());
  for (const v1::Cell& goal : query.path().goals()) goals.push_back(ToCell(goal));
  return goals.empty() ? UnpackCells(request.goals_xy(), request.goals_floors()) : goals;
}

}  // namespace wayline::viewer
