#include "viewer/model/record_shape.h"

#include <cstddef>

#include "viewer/model/request_cells.h"

namespace wayline::viewer {
namespace {

PathShape LineOf(const v1::QueryRecord& record, const Grid& grid, int size) {
  const v1::Query& query = QueryOf(record.request());
  if (query.has_sight()) {
    return {.walks = {{grid.CenterOf(ToCell(query.sight().from())),
                       grid.CenterOf(ToCell(query.sight().to()))}}};
  }
  if (query.has_validate()) {
    const v1::ValidateQuery& path = query.validate();
    return PathShape::Of(grid, UnpackCells(path.xy(), path.floors()), path.links(), size);
  }
  if (const v1::MeshRaycastAnswer& ray = record.result().mesh_raycast(); ray.has_point()) {
    return {.walks = {{ToPoint(query.mesh_raycast().from()), ToPoint(ray.point())}}};
  }
  if (query.has_mesh_validate()) {
    const v1::MeshValidateQuery& path = query.mesh_validate();
    return PathShape::Of(ToPoints(UnpackPoints(path.xyz())), path.links());
  }
  return PathShape::Of(grid, record.result().path(), size);
}

std::vector<Unit> LoneUnitsOf(const v1::QueryRecord& record, const Grid& grid, int size) {
  const v1::Query& query = QueryOf(record.request());
  std::vector<Unit> units;
  for (const Cell start : StartsOf(record.request())) {
    units.push_back({.at = grid.CenterOf(start, size), .size = size});
  }
  for (const Point start : MeshStartsOf(record.request())) {
    units.push_back({.at = start, .on_cells = false});
  }
  if (query.has_steer()) {
    units.push_back({.at = ToPoint(query.steer().unit().position(), query.steer().floor()),
                     .on_cells = false,
                     .radius = query.steer().unit().radius_cells(),
                     .velocity = ToVector(record.result().steer().heading())});
  }
  for (Unit& unit : units) {
    unit.from = unit.at;
    unit.state = OutcomeOf(record.result());
  }
  return units;
}

}  // namespace

Unit::State OutcomeOf(const v1::Result& result) {
  const bool failed = result.has_error() || result.path().outcome() == v1::OUTCOME_NONE ||
                      (result.has_reachable() && !result.reachable().reachable()) ||
                      (result.has_plan() && result.plan().outcome() != v1::PLAN_OUTCOME_FOUND) ||
                      result.mesh_point().reason() != v1::REASON_UNSPECIFIED;
  if (failed) return Unit::State::kFailed;
  return result.path().outcome() == v1::OUTCOME_PARTIAL ? Unit::State::kPartWay
                                                        : Unit::State::kMoving;
}

RecordShape RecordShape::Of(const v1::QueryRecord& record, const v1::Layout& layout) {
  const Grid grid(layout);
  RecordShape shape{.many = MovesUnits(QueryOf(record.request()))};
  if (!shape.many) {
    const int size = UnitSize(record.request().profile().size_cells());
    shape.units = LoneUnitsOf(record, grid, size);
    shape.lines = {LineOf(record, grid, size)};
    return shape;
  }
  shape.units = UnitsAfter(record.request(), record.result(), grid);
  if (OutcomeOf(record.result()) == Unit::State::kFailed) {
    for (Unit& unit : shape.units) unit.state = Unit::State::kFailed;
  } else if (record.result().has_plan()) {
    const Routes routes(record.result().plan(), shape.units, grid);
    for (std::size_t i = 0; i < shape.units.size(); ++i) shape.lines.push_back(routes.Ahead(i, 0));
  }
  return shape;
}

}  // namespace wayline::viewer
