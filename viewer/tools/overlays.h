// What more than one tool draws on the map. Each function adds its own keys to the legend.
#pragma once

#include <span>
#include <vector>

#include "viewer/model/path_shape.h"
#include "viewer/model/query_model.h"
#include "viewer/model/seeker_model.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// Its links are thin arrows, or rings where it leaves and enters the floor shown. It adds no key.
void DrawBarePath(Surface& canvas, const PathShape& path, Rgba color, float thickness);
// With a light edge, so that it shows on any terrain.
void DrawPath(Surface& canvas, const PathShape& path, Rgba color, float thickness = 3);
void DrawStart(Canvas& canvas, Cell cell, int unit_size = 1);
void DrawGoal(Canvas& canvas, Cell cell, int unit_size = 1, double range = 0);
void DrawMeshStart(MeshCanvas& canvas, Point point);
void DrawMeshGoal(MeshCanvas& canvas, Point point, double range);

// A zone whose cost is 0 has none written on it.
void DrawDanger(Canvas& canvas, std::span<const DangerZone> zones);
// For an intercept query. Each draws nothing if there is nothing.
void DrawTargetRoute(Canvas& canvas, const PathShape& route);
void DrawMeeting(Canvas& canvas, const v1::PathAnswer& path, int unit_size);

void DrawTrace(Canvas& canvas, TracePlayer& trace);
// Arrows, over shades of cost if `shaded`.
void DrawFlowField(Canvas& canvas, const FlowField& field, bool shaded = true);
// Every contender's path, with the start and the goals. Without `paths`, the markers alone.
void DrawQuery(Canvas& canvas, const QueryModel& query, bool paths);
void DrawQuery(MeshCanvas& canvas, const QueryModel& query);

struct SeekerLayers {
  bool pheromones = true;
  bool crossings = true;
  bool trail = true;
  bool particles = true;
  bool virtual_obstacles = true;
};

void DrawSeeker(Canvas& canvas, const SeekerView& seeker, const SeekerLayers& layers = {});

}  // namespace wayline::viewer
