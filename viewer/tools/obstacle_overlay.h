// A map's named obstacles, and the part that they play when a unit has no path.
#pragma once

#include "viewer/model/explainer.h"
#include "viewer/model/obstacle_list.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

void DrawObstacles(Canvas& canvas, const ObstacleList& list);
void DrawObstacles(MeshCanvas& canvas);

// Labels those under the mouse.
void NameObstacles(Canvas& canvas, const ObstacleList& list);
void NameObstacles(MeshCanvas& canvas);
// One of them, or null.
const v1::MeshObstacle* ObstacleUnderMouse(const MeshCanvas& canvas);

// Shades what the unit can reach, and marks the obstacles whose removal would open the way.
void DrawExplanation(Canvas& canvas, const Explainer& explainer, const ObstacleList& list);
void DrawExplanation(MeshCanvas& canvas, const Explainer& explainer);

}  // namespace wayline::viewer
