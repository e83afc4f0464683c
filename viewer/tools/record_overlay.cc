#include "viewer/tools/record_overlay.h"

#include <algorithm>
#include <array>

#include "viewer/model/request_cells.h"
#include "viewer/tools/overlays.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

constexpr int kMaxCellsShown = 4096;  // Of one list.

void DrawCrosses(Canvas& canvas, const PackedCells& xy, const PackedCells& floors) {
  for (int i = 0; i < std::min(xy.size() / 2, kMaxCellsShown); ++i) {
    canvas.Marker(Glyph::kCross, canvas.grid().CenterOf(CellOfList(xy, floors, i)), kGrey, 3);
    canvas.Key(Glyph::kCross, kGrey, "avoided");
  }
}

// A raster is shown by its rectangle alone.
std::vector<DangerZone> DangerOf(const v1::Group& request, const MapData& map) {
  std::vector<DangerZone> zones;
  const auto add = [&](Rect area, double cost) {
    // What lies absurdly far could overflow a sum.
    constexpr int kFar = 1 << 20;
    area = {std::clamp(area.x, -kFar, kFar), std::clamp(area.y, -kFar, kFar),
            std::min(area.width, 2 * kFar), std::min(area.height, 2 * kFar), area.floor};
    area = Intersection(area, {0, 0, map.width(), map.height()});
    if (!IsEmpty(area) && zones.size() < kMaxCellsShown) zones.push_back({area, cost});
  };
  for (const v1::ExtraCost& extra : request.extra_costs()) {
    for (const v1::Rect& rect : extra.rects()) add(ToRect(rect), extra.cost());
    for (const Cell cell : UnpackCells(extra.xy(), extra.floors())) {
      add({cell.x, cell.y, 1, 1, cell.floor}, extra.cost());
    }
    if (extra.has_raster()) add(ToRect(extra.raster().rect()), 0);
  }
  return zones;
}

void DrawAssignment(Canvas& canvas, const v1::QueryRecord& record) {
  const std::vector<Cell> starts = StartsOf(record.request());
  const std::vector<Cell> goals = GoalsOf(record.request());
  const auto& assignment = record.result().matrix().assignment();
  for (int i = 0; i < std::min<int>(assignment.size(), starts.size()); ++i) {
    if (assignment[i] < 0 || assignment[i] >= std::ssize(goals)) continue;
    canvas.Arrow(canvas.grid().CenterOf(starts[i]), canvas.grid().CenterOf(goals[assignment[i]]),
                 kBlue, 2);
    canvas.Key(Glyph::kArrow, kBlue, "assigned");
  }
}

PathShape LineOf(const v1::QueryRecord& record, const Grid& grid) {
  const v1::Query& query = QueryOf(record.request());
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
  const Point unit = ToPoint(QueryOf(record.request()).steer().unit().position(),
                             QueryOf(record.request()).steer().floor());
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
  const v1::Query& query = QueryOf(record.request());
  if (query.has_steer()) return ToPoint(query.steer().unit().position(), query.steer().floor());
  const std::vector<Cell> starts = StartsOf(record.request());
  if (starts.empty()) return std::nullopt;
  return grid.CenterOf(starts.front(), UnitSizeOf(record));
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
  for (const Cell start : StartsOf(record.request())) add(start);
  for (const Cell goal : GoalsOf(record.request())) add(goal);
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
  const v1::Query& query = QueryOf(record.request());
  DrawDanger(canvas, DangerOf(record.request(), canvas.map()));
  DrawCrosses(canvas, query.avoid_xy(), query.avoid_floors());
  DrawCrosses(canvas, record.request().avoid_xy(), record.request().avoid_floors());
  DrawAssignment(canvas, record);
  const v1::InterceptQuery& chase = query.intercept();
  DrawTargetRoute(canvas,
                  PathShape::Of(canvas.grid(), UnpackCells(chase.route_xy(), chase.route_floors()),
                                chase.route_links(), UnitSizeOf(record)));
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
  DrawMeeting(canvas, record.result().path(), UnitSizeOf(record));
  for (const Cell start : StartsOf(record.request())) DrawStart(canvas, start, UnitSizeOf(record));
  for (const Cell goal : GoalsOf(record.request())) {
    DrawGoal(canvas, goal, UnitSizeOf(record), query.path().range_cells());
  }
}

}  // namespace wayline::viewer
