#pragma once

#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

inline constexpr Rgba kLinkColor = kOrange;

// The map's links that touch the floor shown. Within the floor a link is an arrow, and otherwise a
// triangle that points the way to its other floor.
// While few are in view they have labels.
void DrawLinks(Canvas& canvas);
// On a mesh each is an arrow.
void DrawLinks(MeshCanvas& canvas);
// One with an end near the mouse, or null.
const v1::MeshLink* LinkUnderMouse(const MeshCanvas& canvas);

}  // namespace wayline::viewer
