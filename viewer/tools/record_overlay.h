// Other clients' queries on the map.
#pragma once

#include "viewer/model/record_shape.h"
#include "viewer/model/traffic_heat.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// The cells that hold its units, goals and path, on the first unit's floor. Empty if it has none on
// the map.
Rect BoundsOf(const v1::QueryRecord& record, const RecordShape& shape, const MapData& map);

// With its goals, avoided cells and obstacles.
void DrawRecordInFull(Canvas& canvas, const v1::QueryRecord& record, const RecordShape& shape);
void DrawRecordInFull(MeshCanvas& canvas, const v1::QueryRecord& record, const RecordShape& shape);

void DrawTrafficHeat(Surface& surface, const TrafficHeat& heat, TrafficHeat::Layer layer);

}  // namespace wayline::viewer
