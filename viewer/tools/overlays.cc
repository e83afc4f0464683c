#include "viewer/tools/overlays.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "viewer/model/brush.h"
#include "viewer/model/describe.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

void DrawHeat(Canvas& canvas, const HeatMap& heat, const v1::CellValues& values, const char* name) {
  constexpr int kMaxEnlarged = 4096;
  if (!heat.images.contains(canvas.floor())) return;
  const CellImage& image = heat.images.at(canvas.floor());
  // From afar, a trail one cell wide would be too thin to show its colour.
  const int side = static_cast<int>(std::ceil(Scaled(6) / canvas.pixels_per_cell()));
  if (side > 1 && heat.cells <= kMaxEnlarged) {
    for (const Cell cell : UnpackCells(values.xy(), values.floors())) {
      canvas.Fill(BrushAt(cell, side | 1), WithAlpha(image.At(cell), 1));
    }
  } else {
    canvas.Image(image);
  }
  canvas.Key(Glyph::kHeat, 0, fmt::format("{} {:.3g} to {:.3g}", name, heat.least, heat.most));
}

void DrawContenders(Surface& canvas, const QueryModel& query) {
  const QueryForm& form = query.form;
  // Paths often coincide, so each is thinner than the one under it, and the selected one on top.
  const int count = static_cast<int>(form.contenders.size());
  for (int layer = count - 1; layer >= 0; --layer) {
    const int contender = (form.selected + layer) % count;
    const v1::Result* result = query.ResultOf(contender);
    if (result == nullptr) continue;
    const PathShape path = PathShape::Of(canvas.grid(), result->path(), form.unit_size);
    if (layer == count - 1) {
      DrawPath(canvas, path, kSeriesColors[contender], 3 + 2.5F * layer);
    } else {
      DrawBarePath(canvas, path, kSeriesColors[contender], 3 + 2.5F * layer);
    }
  }
  for (int contender = 0; contender < count && form.complete(); ++contender) {
    const std::string& name = form.contenders[contender].algorithm;
    const auto same = [&](const Contender& other) { return other.algorithm == name; };
    const bool repeated = std::count_if(form.contenders.begin(), form.contenders.end(), same) > 1;
    canvas.Key(Glyph::kLine, kSeriesColors[contender],
               repeated ? fmt::format("{} (row {})", name, contender + 1) : name);
  }
}

void OutlineUnit(Canvas& canvas, Cell cell, int size, Rgba color) {
  if (size == 1) return;
  if (canvas.grid().hex()) return canvas.OutlineHexes(cell, size - 1, color);
  canvas.Outline({cell.x, cell.y, size, size, cell.floor}, color);
}

}  // namespace

void DrawBarePath(Surface& canvas, const PathShape& path, Rgba color, float thickness) {
  for (const std::vector<Point>& walk : path.walks) canvas.Line(walk, color, thickness);
  for (const PathShape::Hop& hop : path.hops) {
    if (hop.from.floor == hop.to.floor) canvas.Arrow(hop.from, hop.to, color, 2);
    for (const Point end : {hop.from, hop.to}) canvas.Marker(Glyph::kRing, end, color, 9);
  }
}

void DrawPath(Surface& canvas, const PathShape& path, Rgba color, float thickness) {
  for (const std::vector<Point>& walk : path.walks) {
    canvas.Line(walk, WithAlpha(kWhite, 0.85), thickness + 2.5F);
  }
  DrawBarePath(canvas, path, color, thickness);
}

void DrawStart(Canvas& canvas, Cell cell, int unit_size) {
  OutlineUnit(canvas, cell, unit_size, kGreen);
  canvas.Marker(Glyph::kDisc, canvas.grid().CenterOf(cell, unit_size), kGreen);
  canvas.Key(Glyph::kDisc, kGreen, "start");
}

void DrawGoal(Canvas& canvas, Cell cell, int unit_size, double range) {
  if (range > 0) {
    unit_size = 1;  // The goal is then a cell to come near, and not a place to stand.
    if (canvas.grid().hex()) {
      constexpr double kPastAnyMap = 1e6;
      canvas.OutlineHexes(cell, static_cast<int>(std::min(range, kPastAnyMap)), kPurple);
    } else {
      canvas.Shape(Glyph::kRing, CenterOf(cell), range, kPurple);
    }
  }
  OutlineUnit(canvas, cell, unit_size, kPurple);
  canvas.Marker(Glyph::kSquare, canvas.grid().CenterOf(cell, unit_size), kPurple);
  canvas.Key(Glyph::kSquare, kPurple, "goal");
}

void DrawMeshStart(MeshCanvas& canvas, Point point) {
  canvas.Marker(Glyph::kDisc, point, kGreen, 5);
  canvas.Key(Glyph::kDisc, kGreen, "start");
}

void DrawMeshGoal(MeshCanvas& canvas, Point point, double range) {
  if (range > 0) canvas.Ring(point, range, kPurple);
  canvas.Marker(Glyph::kSquare, point, kPurple, 5);
  canvas.Key(Glyph::kSquare, kPurple, "goal");
}

void DrawDanger(Canvas& canvas, std::span<const DangerZone> zones) {
  constexpr std::size_t kMaxTags = 24;
  constexpr Rgba kDangerColor = WithAlpha(kVermilion, 0.28);
  for (const auto& [area, cost] : zones) {
    canvas.Fill(area, kDangerColor);
    canvas.Key(Glyph::kCell, kDangerColor, "danger");
    if (zones.size() > kMaxTags) continue;
    canvas.Outline(area, WithAlpha(kVermilion, 0.7));
    const Cell middle{area.x + area.width / 2, area.y + area.height / 2, area.floor};
    if (cost > 0) canvas.Tag(canvas.grid().CenterOf(middle), fmt::format("+{:g}", cost));
  }
}

void DrawTargetRoute(Canvas& canvas, const PathShape& route) {
  if (route.walks.empty()) return;
  DrawPath(canvas, route, kPurple, 2);
  canvas.Key(Glyph::kLine, kPurple, "target's route");
  canvas.Tag(route.walks.front().front(), "target");
}

void DrawMeeting(Canvas& canvas, const v1::PathAnswer& path, int unit_size) {
  if (!path.has_meet_cell()) return;
  canvas.Marker(Glyph::kDiamond, canvas.grid().CenterOf(ToCell(path.meet_cell()), unit_size),
                kYellow);
  canvas.Key(Glyph::kDiamond, kYellow, "meeting");
}

void DrawTrace(Canvas& canvas, TracePlayer& trace) {
  if (trace.size() == 0) return;
  canvas.Image(trace.Image(canvas.floor()));
  canvas.Key(Glyph::kCell, kOpenColor, "open");
  canvas.Key(Glyph::kCell, kClosedColor, "closed");
  if (trace.bidirectional()) {
    canvas.Key(Glyph::kCell, kOpenBackwardColor, "open, from the goal");
    canvas.Key(Glyph::kCell, kClosedBackwardColor, "closed, from the goal");
  }
  if (const auto cell = trace.current(); cell && !trace.at_end()) {
    canvas.Marker(Glyph::kDiamond, canvas.grid().CenterOf(*cell), kVermilion, 5);
    canvas.Key(Glyph::kDiamond, kVermilion, "current");
  }
}

void DrawFlowField(Canvas& canvas, const FlowField& field, bool shaded) {
  constexpr Rgba kArrowColor = WithAlpha(kInk, 0.75);
  if (shaded) canvas.Image(field.image());
  // When cells are too small for an arrow each, every few cells get one.
  const int stride = static_cast<int>(std::ceil(Scaled(11) / canvas.pixels_per_cell()));
  const int spacing = stride == 1 ? 1 : 2 * stride;
  const Rect cells = canvas.visible();
  for (int y = cells.y - cells.y % spacing + spacing / 2; y < cells.y + cells.height;
       y += spacing) {
    for (int x = cells.x - cells.x % spacing + spacing / 2; x < cells.x + cells.width;
         x += spacing) {
      const Cell step = field.StepAt({x, y, cells.floor});
      if (step == Cell{}) continue;
      const Point center = canvas.grid().CenterOf({x, y});
      const Point next = canvas.grid().CenterOf({x + step.x, y + step.y});
      const Point way{next.x - center.x, next.y - center.y};
      const double reach = (stride == 1 ? 0.38 : 0.3 * spacing) / std::hypot(way.x, way.y);
      canvas.Arrow({center.x - way.x * reach, center.y - way.y * reach, cells.floor},
                   {center.x + way.x * reach, center.y + way.y * reach}, kArrowColor, 1.2F);
    }
  }
  canvas.Key(Glyph::kArrow, kArrowColor, "first step");
  for (const v1::FieldLink& link : field.links()) {
    canvas.Marker(Glyph::kRing, canvas.grid().CenterOf(ToCell(link.from())), kBlue, 8);
    canvas.Key(Glyph::kRing, kBlue, "first step by a link");
  }
  if (shaded) {
    canvas.Key(Glyph::kHeat, 0,
               fmt::format("cost to goal, {} to {}", FormatCost(field.min_cost()),
                           FormatCost(field.max_cost())));
  }
  if (const auto cell = canvas.hovered()) {
    if (const auto cost = field.CostAt(*cell)) canvas.readout = FormatCost(*cost) + " to goal";
  }
}

void DrawQuery(Canvas& canvas, const QueryModel& query, bool paths) {
  const QueryForm& form = query.form;
  DrawDanger(canvas, form.danger);
  DrawTargetRoute(canvas, PathShape::Of(canvas.grid(), query.route(), form.unit_size));
  if (paths) DrawContenders(canvas, query);
  if (form.start) DrawStart(canvas, *form.start, form.unit_size);
  for (const Cell goal : form.goals) DrawGoal(canvas, goal, form.unit_size, form.goal_range());
  if (const v1::Result* result = query.ResultOf(form.selected))
    DrawMeeting(canvas, result->path(), form.unit_size);
}

void DrawQuery(MeshCanvas& canvas, const QueryModel& query) {
  DrawContenders(canvas, query);
  if (query.form.mesh_start) DrawMeshStart(canvas, *query.form.mesh_start);
  for (const Point goal : query.form.mesh_goals) DrawMeshGoal(canvas, goal, query.form.range);
}

void DrawSeeker(Canvas& canvas, const SeekerView& seeker, const SeekerLayers& layers) {
  const v1::GetSeekerResponse& state = seeker.state;
  if (layers.crossings) DrawHeat(canvas, seeker.crossings, state.crossings(), "crossings");
  if (layers.pheromones) DrawHeat(canvas, seeker.pheromones, state.pheromones(), "pheromone");
  if (layers.trail && state.trail_xy_size() > 0) {
    canvas.Line(canvas.grid().CentersOf(UnpackCells(state.trail_xy(), state.trail_floors())), kBlue,
                1.2F);
    canvas.Key(Glyph::kLine, kBlue, "remembered trail");
  }
  if (layers.virtual_obstacles) {
    for (const v1::VirtualObstacle& obstacle : state.virtual_obstacles()) {
      canvas.Shape(Glyph::kRing, ToPoint(obstacle.position(), obstacle.floor()),
                   obstacle.radius_cells(), kPurple);
      canvas.Key(Glyph::kRing, kPurple, "virtual obstacle");
    }
  }
  if (layers.particles) {
    // A particle's position is the middle of its cell, as if that were a square.
    const auto place = [&](const v1::Vector2& position, int floor) {
      return canvas.grid().CenterOf(Grid().CellAt(ToPoint(position, floor)));
    };
    for (const v1::Particle& particle : state.particles()) {
      const Point position = place(particle.position(), particle.floor());
      const Point velocity = ToPoint(particle.velocity_cells_per_step());
      // Long enough to read at any zoom.
      const double stretch = std::max(1.0, Scaled(16) / canvas.pixels_per_cell());
      canvas.Marker(Glyph::kDiamond, place(particle.best_position(), particle.floor()), kYellow,
                    3.5F);
      canvas.Arrow(position, {position.x + velocity.x * stretch, position.y + velocity.y * stretch},
                   kBlue, 1.5F);
      canvas.Marker(Glyph::kDisc, position, kSky, 4);
      canvas.Key(Glyph::kDisc, kSky, "particle");
      canvas.Key(Glyph::kDiamond, kYellow, "its best place");
    }
  }
}

}  // namespace wayline::viewer
