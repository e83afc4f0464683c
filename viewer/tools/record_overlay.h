// Other clients' queries on the map.
#pragma once

#include "viewer/ui/canvas.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::viewer {

// Blue for an answer, orange for a partial path, vermilion for no path or an error.
Rgba OutcomeColor(const v1::Result& result);

// Where the query's unit stands, if its kind has one.
std::optional<Point> UnitOf(const v1::QueryRecord& record, const Grid& grid);
int UnitSizeOf(const v1::QueryRecord& record);
// The cells that hold its unit, goals and path, on the unit's floor. Empty if it has none on the
// map.
Rect BoundsOf(const v1::QueryRecord& record, const MapData& map);

// One of many: a thin line and a dot, at an opacity of 0 to 1.
void DrawRecordBriefly(Canvas& canvas, const v1::QueryRecord& record, double opacity);
// With its goals, avoided cells and obstacles.
void DrawRecordInFull(Canvas& canvas, const v1::QueryRecord& record);

}  // namespace wayline::viewer
