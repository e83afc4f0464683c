#pragma once

#include "viewer/ui/canvas.h"

namespace wayline::viewer {

// Lines between cells, as dense as the zoom allows, and rulers along the top and the left.
void DrawGrid(const Canvas& canvas);

}  // namespace wayline::viewer
