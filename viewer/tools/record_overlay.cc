#include "viewer/tools/record_overlay.h"

#include <algorithm>
#include <array>

#include "viewer/tools/overlays.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

const v1::Query& QueryOf(const v1::QueryRecord& record) {
  return record.request().queries_size() > 0 ? record.request().queries(0)
                                             : v1::Query::default_instance();
}

std::optional<Cell> StartOf(const v1::Query& query) {
  if (query.has_path()) return ToCell(query.path().start());
  if (query.has_flee()) return ToCell(query.flee().start());
  if (query.has_sight()) return ToCell(query.sight().from());
  if (query.has_reachable()) return ToCell(query.reachable().start());
  if (query.has_area()) return ToCell(query.area().start());
  if (query.has_random_cell()) return ToCell(query.random_cell().start());
  return std::nullopt;
}

std::vector<Cell> GoalsOf(const v1::Query& query) {
  if (query.has_sight()) return {ToCell(query.sight().to())};
  if (query.has_reachable()) return {ToCell(query.reachable().goal())};
  std::vector<Cell> goals;
  for (const v1::Cell& goal : query.path().goals()) goals.push_back(ToCell(goal));
  return goals;
}

PathShape LineOf(const v1::QueryRecord& record, const Grid& grid) {
  const v1::Query& query = QueryOf(record);
  if (query.has_sight()) {
    const std::array ends = {ToCell(query.sight().from()), ToCell(query.sight().to())};
    return {.walks = {grid.CentersOf(ends)}};
  }
  if (query.has_validate()) {
    const v1::ValidateQuery& path = query.validate();
    return PathShape::Of(grid, UnpackCells(path.xy(), path.floors()), path.links(),
                         UnitSizeOf(record));
  }
  return PathShape::Of(grid, record.result().path(), UnitSizeOf(record));
}

void DrawHeading(Canvas& canvas, const v1::QueryRecord& record, Rgba color) {
  if (!record.result().has_steer()) return;
  const Point unit =
      ToPoint(QueryOf(record).steer().unit().position(), QueryOf(record).steer().floor());
  const Point heading = ToPoint(record.result().steer().heading());
  const double length = Scaled(26) / canvas.pixels_per_cell();
  canvas.Arrow(unit, {unit.x + heading.x * length, unit.y + heading.y * length}, color, 2);
}

}  // namespace

Rgba OutcomeColor(const v1::Result& result) {
  if (result.has_error() || result.path().outcome() == v1::OUTCOME_NONE) return kVermilion;
  return result.path().outcome() == v1::OUTCOME_PARTIAL ? kOrange : kBlue;
}

int UnitSizeOf(const v1::QueryRecord& record) {
  return std::clamp<std::uint32_t>(record.request().profile().size_cells(), 1, 8192);
}

std::optional<Point> UnitOf(const v1::QueryRecord& record, const Grid& grid) {
  const v1::Query& query = QueryOf(record);
  if (query.has_steer()) return ToPoint(query.steer().unit().position(), query.steer().floor());
  if (const auto start = StartOf(query)) return grid.CenterOf(*start, UnitSizeOf(record));
  return std::nullopt;
}

Rect BoundsOf(const v1::QueryRecord& record, const MapData& map) {
  const Grid grid(map.info.layout());
  Rect box{0, 0, 0, 0};
  const auto add = [&](Cell cell) {
    if (map.Contains(cell)) box = BoundingBox(box, RectBetween(cell, cell));
  };
  if (const auto unit = UnitOf(record, grid)) add(grid.CellAt(*unit));
  const PathShape line = LineOf(record, grid);
  for (const std::vector<Point>& walk : line.walks) {
    for (const Point point : walk) add(grid.CellAt(point));
  }
  for (const Cell goal : GoalsOf(QueryOf(record))) add(goal);
  return box;
}

void DrawRecordBriefly(Canvas& canvas, const v1::QueryRecord& record, double opacity) {
  const Rgba outcome = OutcomeColor(record.result());
  const Rgba color = WithAlpha(outcome, opacity);
  DrawBarePath(canvas, LineOf(record, canvas.grid()), color, 2);
  DrawHeading(canvas, record, color);
  const std::optional<Point> unit = UnitOf(record, canvas.grid());
  if (!unit) return;
  const Glyph glyph = outcome == kBlue     ? Glyph::kDisc
                      : outcome == kOrange ? Glyph::kDiamond
                                           : Glyph::kCross;
  canvas.Marker(glyph, *unit, color, 4);
}

void DrawRecordInFull(Canvas& canvas, const v1::QueryRecord& record) {
  constexpr int kMaxAvoidedShown = 4096;
  const v1::Query& query = QueryOf(record);
  for (int i = 0; i < std::min(query.avoid_xy_size() / 2, kMaxAvoidedShown); ++i) {
    canvas.Marker(Glyph::kCross,
                  canvas.grid().CenterOf(CellOfList(query.avoid_xy(), query.avoid_floors(), i)),
                  kGrey, 3);
    canvas.Key(Glyph::kCross, kGrey, "avoided");
  }
  for (const v1::Cell& threat : query.flee().threats()) {
    canvas.Marker(Glyph::kDiamond, canvas.grid().CenterOf(ToCell(threat)), kVermilion);
    canvas.Key(Glyph::kDiamond, kVermilion, "threat");
  }
  for (const v1::Disc& obstacle : query.steer().obstacles()) {
    canvas.Shape(Glyph::kRing, ToPoint(obstacle.position(), query.steer().floor()),
                 obstacle.radius_cells(), kGrey);
    canvas.Key(Glyph::kRing, kGrey, "obstacle");
  }
  const Rgba color = OutcomeColor(record.result());
  if (const PathShape line = LineOf(record, canvas.grid()); !line.walks.empty()) {
    DrawPath(canvas, line, color, 5);
    canvas.Key(Glyph::kLine, color, "as answered");
  }
  DrawHeading(canvas, record, color);
  if (query.has_steer()) {
    canvas.Marker(Glyph::kDisc, ToPoint(query.steer().unit().position(), query.steer().floor()),
                  kGreen);
    canvas.Marker(Glyph::kSquare, ToPoint(query.steer().goal(), query.steer().floor()), kPurple);
    canvas.Key(Glyph::kDisc, kGreen, "unit");
    canvas.Key(Glyph::kSquare, kPurple, "goal");
  }
  if (const auto start = StartOf(query)) DrawStart(canvas, *start, UnitSizeOf(record));
  for (const Cell goal : GoalsOf(query)) {
    DrawGoal(canvas, goal, UnitSizeOf(record), query.path().range_cells());
  }
}

}  // namespace wayline::viewer
