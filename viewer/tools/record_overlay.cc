#include "viewer/tools/record_overlay.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/model/describe.h"
#include "viewer/model/request_cells.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/unit_overlay.h"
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

void DrawShape(Surface& surface, const v1::QueryRecord& record, const RecordShape& shape) {
  const Rgba color = ColorOf(OutcomeOf(record.result()));
  for (const PathShape& line : shape.lines) {
    if (line.walks.empty()) continue;
    DrawPath(surface, line, color, shape.many ? 1.5F : 5);
    surface.Key(Glyph::kLine, color, "as answered");
  }
  DrawUnitGoals(surface, shape.units);
  DrawUnits(surface, shape.units, {.headings = true});
}

}  // namespace

Rect BoundsOf(const v1::QueryRecord& record, const RecordShape& shape, const MapData& map) {
  const Grid grid(map.info.layout());
  Rect box{0, 0, 0, 0};
  const auto add = [&](Cell cell) {
    if (map.Contains(cell)) box = BoundingBox(box, RectBetween(cell, cell));
  };
  for (const Unit& unit : shape.units) add(grid.CellAt(unit.at));
  for (const PathShape& line : shape.lines) {
    for (const std::vector<Point>& walk : line.walks) {
      for (const Point point : walk) add(grid.CellAt(point));
    }
  }
  for (const Cell goal : GoalsOf(record.request())) add(goal);
  return box;
}

void DrawRecordInFull(Canvas& canvas, const v1::QueryRecord& record, const RecordShape& shape) {
  const v1::Query& query = QueryOf(record.request());
  const int size = UnitSize(record.request().profile().size_cells());
  DrawDanger(canvas, DangerOf(record.request(), canvas.map()));
  DrawCrosses(canvas, query.avoid_xy(), query.avoid_floors());
  DrawCrosses(canvas, record.request().avoid_xy(), record.request().avoid_floors());
  DrawAssignment(canvas, record);
  const v1::InterceptQuery& chase = query.intercept();
  DrawTargetRoute(canvas,
                  PathShape::Of(canvas.grid(), UnpackCells(chase.route_xy(), chase.route_floors()),
                                chase.route_links(), size));
  for (const v1::Cell& threat : query.flee().threats()) {
    canvas.Marker(Glyph::kDiamond, canvas.grid().CenterOf(ToCell(threat)), kVermilion);
    canvas.Key(Glyph::kDiamond, kVermilion, "threat");
  }
  for (const v1::Disc& obstacle : query.steer().obstacles()) {
    canvas.Shape(Glyph::kRing, ToPoint(obstacle.position(), query.steer().floor()),
                 obstacle.radius_cells(), kGrey);
    canvas.Key(Glyph::kRing, kGrey, "obstacle");
  }
  DrawShape(canvas, record, shape);
  if (query.has_steer()) {
    canvas.Marker(Glyph::kSquare, ToPoint(query.steer().goal(), query.steer().floor()), kPurple);
    canvas.Key(Glyph::kSquare, kPurple, "goal");
  }
  DrawMeeting(canvas, record.result().path(), size);
  for (const Cell goal : GoalsOf(record.request())) {
    DrawGoal(canvas, goal, size, query.path().range_cells());
  }
}

void DrawRecordInFull(MeshCanvas& canvas, const v1::QueryRecord& record, const RecordShape& shape) {
  DrawShape(canvas, record, shape);
  for (const Point goal : MeshGoalsOf(record.request())) {
    DrawMeshGoal(canvas, goal, QueryOf(record.request()).mesh_path().range());
  }
}

void DrawTrafficHeat(Surface& surface, const TrafficHeat& heat, TrafficHeat::Layer layer) {
  const char* name = layer == TrafficHeat::kTraffic ? "passes" : "failures";
  const std::uint32_t most = heat.most(layer);
  if (most == 0) return;
  // Failures are few and lie at points, so they are drawn large enough to be found.
  const double half = std::max<double>(
      heat.side() / 2, layer == TrafficHeat::kFailures ? Scaled(9) / surface.pixels_per_cell() : 0);
  for (const auto& [center, counts] : heat.squares()) {
    if (counts[layer] == 0 || !surface.IsInView(center, half) || !surface.Shows(center)) continue;
    const auto corner = [middle = center](double x, double y) {
      return Point{middle.x + x, middle.y + y, middle.floor, middle.height};
    };
    const Rgba color = HeatColor(std::log(counts[layer]) / std::log(most + 1));
    surface.Patch(std::array{corner(-half, -half), corner(half, -half), corner(half, half),
                             corner(-half, half)},
                  WithAlpha(color, 0.75 * OpacityOf(color)));
  }
  surface.Key(Glyph::kHeat, 0, fmt::format("{}, 1 to {}", name, FormatCount(most)));
  if (const TrafficHeat::Square* square = surface.ground() ? heat.At(*surface.ground()) : nullptr) {
    surface.readout = fmt::format("{} {}", FormatCount(square->counts[layer]), name);
  }
}

}  // namespace wayline::viewer
