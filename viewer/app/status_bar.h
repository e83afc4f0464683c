#pragma once

#include <string>

#include "viewer/ui/canvas.h"

namespace wayline::viewer {

// Two lines: the legend, then the hints and the cell under the mouse. `canvas` may be null.
void DrawStatusBar(const Canvas* canvas, const std::string& hints);

}  // namespace wayline::viewer
