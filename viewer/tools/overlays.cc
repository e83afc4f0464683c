#include "viewer/tools/overlays.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "viewer/model/brush.h"
#include "viewer/model/describe.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

void DrawHeat(Canvas& canvas, const HeatMap& heat, const PackedCells& xy, const char* name) {
  constexpr int kMaxEnlarged = 4096;
  if (heat.cells == 0) return;
  // From afar, a trail one cell wide would be too thin to show its colour.
  const int side = static_cast<int>(std::ceil(Scaled(6) / canvas.pixels_per_cell()));
  if (side > 1 && heat.cells <= kMaxEnlarged) {
    for (const Cell cell : UnpackCells(xy)) {
      canvas.Fill(BrushAt(cell, side | 1), WithAlpha(heat.image.At(cell), 1));
    }
  } else {
    canvas.Image(heat.image);
  }
  canvas.Key(Glyph::kHeat, 0, fmt::format("{} {:.3g} to {:.3g}", name, heat.least, heat.most));
}

void DrawContenders(Canvas& canvas, const QueryModel& query) {
  const QueryForm& form = query.form;
  // Paths often coincide, so each is thinner than the one under it, and the selected one on top.
  const int count = static_cast<int>(form.contenders.size());
  for (int layer = count - 1; layer >= 0; --layer) {
    const int contender = (form.selected + layer) % count;
    const v1::Result* result = query.ResultOf(contender);
    if (result == nullptr) continue;
    const std::vector<Point> points = CentersOf(Waypoints(result->path()), form.unit_size);
    if (layer == count - 1) {
      DrawPath(canvas, points, kSeriesColors[contender], 3 + 2.5F * layer);
    } else {
      canvas.Line(points, kSeriesColors[contender], 3 + 2.5F * layer);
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

}  // namespace

void DrawPath(Canvas& canvas, std::span<const Point> points, Rgba color, float thickness) {
  canvas.Line(points, WithAlpha(kWhite, 0.85), thickness + 2.5F);
  canvas.Line(points, color, thickness);
}

void DrawStart(Canvas& canvas, Cell cell, int unit_size) {
  if (unit_size > 1) canvas.Outline({cell.x, cell.y, unit_size, unit_size}, kGreen);
  canvas.Marker(Glyph::kDisc, CenterOf(cell, unit_size), kGreen);
  canvas.Key(Glyph::kDisc, kGreen, "start");
}

void DrawGoal(Canvas& canvas, Cell cell, int unit_size, double range) {
  if (range > 0) {
    unit_size = 1;  // The goal is then a cell to come near, and not a place to stand.
    canvas.Shape(Glyph::kRing, CenterOf(cell), range, kPurple);
  }
  if (unit_size > 1) canvas.Outline({cell.x, cell.y, unit_size, unit_size}, kPurple);
  canvas.Marker(Glyph::kSquare, CenterOf(cell, unit_size), kPurple);
  canvas.Key(Glyph::kSquare, kPurple, "goal");
}

void DrawTrace(Canvas& canvas, TracePlayer& trace) {
  if (trace.size() == 0) return;
  canvas.Image(trace.Image());
  canvas.Key(Glyph::kCell, kOpenColor, "open");
  canvas.Key(Glyph::kCell, kClosedColor, "closed");
  if (trace.bidirectional()) {
    canvas.Key(Glyph::kCell, kOpenBackwardColor, "open, from the goal");
    canvas.Key(Glyph::kCell, kClosedBackwardColor, "closed, from the goal");
  }
  if (const auto cell = trace.current(); cell && !trace.at_end()) {
    canvas.Marker(Glyph::kDiamond, CenterOf(*cell), kVermilion, 5);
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
      const Cell step = field.StepAt({x, y});
      if (step == Cell{}) continue;
      const Point center = CenterOf({x, y});
      const double reach = (stride == 1 ? 0.38 : 0.3 * spacing) / std::hypot(step.x, step.y);
      canvas.Arrow({center.x - step.x * reach, center.y - step.y * reach},
                   {center.x + step.x * reach, center.y + step.y * reach}, kArrowColor, 1.2F);
    }
  }
  canvas.Key(Glyph::kArrow, kArrowColor, "first step");
  if (shaded) canvas.Key(Glyph::kHeat, 0, "cost to goal, 0 to " + FormatCost(field.max_cost()));
  if (const auto cell = canvas.hovered()) {
    if (const auto cost = field.CostAt(*cell)) canvas.readout = FormatCost(*cost) + " to goal";
  }
}

void DrawQuery(Canvas& canvas, const QueryModel& query, bool paths) {
  const QueryForm& form = query.form;
  if (paths) DrawContenders(canvas, query);
  if (form.start) DrawStart(canvas, *form.start, form.unit_size);
  for (const Cell goal : form.goals) DrawGoal(canvas, goal, form.unit_size, form.range);
}

void DrawSeeker(Canvas& canvas, const SeekerView& seeker, const SeekerLayers& layers) {
  const v1::GetSeekerResponse& state = seeker.state;
  if (layers.crossings) DrawHeat(canvas, seeker.crossings, state.crossings().xy(), "crossings");
  if (layers.pheromones) DrawHeat(canvas, seeker.pheromones, state.pheromones().xy(), "pheromone");
  if (layers.trail && state.trail_xy_size() > 0) {
    canvas.Line(CentersOf(UnpackCells(state.trail_xy())), kBlue, 1.2F);
    canvas.Key(Glyph::kLine, kBlue, "remembered trail");
  }
  if (layers.virtual_obstacles) {
    for (const v1::VirtualObstacle& obstacle : state.virtual_obstacles()) {
      canvas.Shape(Glyph::kRing, ToPoint(obstacle.position()), obstacle.radius_cells(), kPurple);
      canvas.Key(Glyph::kRing, kPurple, "virtual obstacle");
    }
  }
  if (layers.particles) {
    for (const v1::Particle& particle : state.particles()) {
      const Point position = ToPoint(particle.position());
      const Point velocity = ToPoint(particle.velocity_cells_per_step());
      // Long enough to read at any zoom.
      const double stretch = std::max(1.0, Scaled(16) / canvas.pixels_per_cell());
      canvas.Marker(Glyph::kDiamond, ToPoint(particle.best_position()), kYellow, 3.5F);
      canvas.Arrow(position, {position.x + velocity.x * stretch, position.y + velocity.y * stretch},
                   kBlue, 1.5F);
      canvas.Marker(Glyph::kDisc, position, kSky, 4);
      canvas.Key(Glyph::kDisc, kSky, "particle");
      canvas.Key(Glyph::kDiamond, kYellow, "its best place");
    }
  }
}

}  // namespace wayline::viewer
