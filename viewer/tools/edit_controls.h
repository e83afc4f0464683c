// The parts of the Edit panel that are the same on grids and meshes.
#pragma once

#include "viewer/model/editor.h"
#include "viewer/model/query_model.h"

namespace wayline::viewer {

// The scratch fork or the live map.
void TargetControls(Editor& editor);
// Undo and redo, also by their keys.
void HistoryControls(Editor& editor);
// The Query tool's results.
void FollowingPaths(QueryModel& query);

}  // namespace wayline::viewer
