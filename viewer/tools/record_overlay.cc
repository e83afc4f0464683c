#include "viewer/tools/record_overlay.h"

#include <algorithm>

#include "viewer/tools/overlays.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

const v1::Query& QueryOf(const v1::QueryRecord& record) {
  return record.request().queries_size() > 0 ? record.request().queries(0)
                                             : v1::Query::default_instance();
}

int UnitSizeOf(const v1::QueryRecord& record) {
  return std::clamp<std::uint32_t>(record.request().profile().size_cells(), 1, 8192);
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

std::vector<Point> LineOf(const v1::QueryRecord& record) {
  const v1::Query& query = QueryOf(record);
  if (query.has_sight()) {
    return {CenterOf(ToCell(query.sight().from())), CenterOf(ToCell(query.sight().to()))};
  }
  return CentersOf(
      UnpackCells(query.has_validate() ? query.validate().xy() : record.result().path().xy()),
      UnitSizeOf(record));
}

void DrawHeading(Canvas& canvas, const v1::QueryRecord& record, Rgba color) {
  if (!record.result().has_steer()) return;
  const Point unit = ToPoint(QueryOf(record).steer().unit().position());
  const Point heading = ToPoint(record.result().steer().heading());
  const double length = Scaled(26) / canvas.pixels_per_cell();
  canvas.Arrow(unit, {unit.x + heading.x * length, unit.y + heading.y * length}, color, 2);
}

}  // namespace

Rgba OutcomeColor(const v1::Result& result) {
  if (result.has_error() || result.path().outcome() == v1::OUTCOME_NONE) return kVermilion;
  return result.path().outcome() == v1::OUTCOME_PARTIAL ? kOrange : kBlue;
}

std::optional<Point> UnitOf(const v1::QueryRecord& record) {
  const v1::Query& query = QueryOf(record);
  if (query.has_steer()) return ToPoint(query.steer().unit().position());
  if (const auto start = StartOf(query)) return CenterOf(*start, UnitSizeOf(record));
  return std::nullopt;
}

Rect BoundsOf(const v1::QueryRecord& record, const MapData& map) {
  std::vector<Point> points = LineOf(record);
  for (const Cell goal : GoalsOf(QueryOf(record))) points.push_back(CenterOf(goal));
  if (const auto unit = UnitOf(record)) points.push_back(*unit);
  Rect box{0, 0, 0, 0};
  for (const Point point : points) {
    if (point.x >= 0 && point.y >= 0 && point.x < map.width() && point.y < map.height()) {
      box = BoundingBox(box, {static_cast<int>(point.x), static_cast<int>(point.y)});
    }
  }
  return box;
}

void DrawRecordBriefly(Canvas& canvas, const v1::QueryRecord& record, double opacity) {
  const Rgba outcome = OutcomeColor(record.result());
  const Rgba color = WithAlpha(outcome, opacity);
  canvas.Line(LineOf(record), color, 2);
  DrawHeading(canvas, record, color);
  const std::optional<Point> unit = UnitOf(record);
  if (!unit) return;
  const Glyph glyph = outcome == kBlue     ? Glyph::kDisc
                      : outcome == kOrange ? Glyph::kDiamond
                                           : Glyph::kCross;
  canvas.Marker(glyph, *unit, color, 4);
}

void DrawRecordInFull(Canvas& canvas, const v1::QueryRecord& record) {
  constexpr int kMaxAvoidedShown = 4096;
  const v1::Query& query = QueryOf(record);
  for (int i = 0; i + 1 < std::min(query.avoid_xy_size(), 2 * kMaxAvoidedShown); i += 2) {
    canvas.Marker(Glyph::kCross, CenterOf({query.avoid_xy(i), query.avoid_xy(i + 1)}), kGrey, 3);
    canvas.Key(Glyph::kCross, kGrey, "avoided");
  }
  for (const v1::Cell& threat : query.flee().threats()) {
    canvas.Marker(Glyph::kDiamond, CenterOf(ToCell(threat)), kVermilion);
    canvas.Key(Glyph::kDiamond, kVermilion, "threat");
  }
  for (const v1::Disc& obstacle : query.steer().obstacles()) {
    canvas.Shape(Glyph::kRing, ToPoint(obstacle.position()), obstacle.radius_cells(), kGrey);
    canvas.Key(Glyph::kRing, kGrey, "obstacle");
  }
  const Rgba color = OutcomeColor(record.result());
  if (const std::vector<Point> line = LineOf(record); !line.empty()) {
    DrawPath(canvas, line, color, 5);
    canvas.Key(Glyph::kLine, color, "as answered");
  }
  DrawHeading(canvas, record, color);
  if (query.has_steer()) {
    canvas.Marker(Glyph::kDisc, ToPoint(query.steer().unit().position()), kGreen);
    canvas.Marker(Glyph::kSquare, ToPoint(query.steer().goal()), kPurple);
    canvas.Key(Glyph::kDisc, kGreen, "unit");
    canvas.Key(Glyph::kSquare, kPurple, "goal");
  }
  if (const auto start = StartOf(query)) DrawStart(canvas, *start, UnitSizeOf(record));
  for (const Cell goal : GoalsOf(query)) {
    DrawGoal(canvas, goal, UnitSizeOf(record), query.path().range_cells());
  }
}

}  // namespace wayline::viewer
