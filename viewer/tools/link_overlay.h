#pragma once

#include "viewer/ui/canvas.h"

namespace wayline::viewer {

inline constexpr Rgba kLinkColor = kOrange;

// The map's links that touch the floor shown. Within the floor a link is an arrow, and otherwise a
// triangle that points the way to its other floor.
// While few are in view they have labels.
void DrawLinks(Canvas& canvas);

}  // namespace wayline::viewer
