#pragma once

#include <string>

#include "viewer/ui/surface.h"

namespace wayline::viewer {

// Two lines: the legend, then the hints and what is under the mouse. `surface` may be null.
void DrawStatusBar(const Surface* surface, const std::string& hints);

}  // namespace wayline::viewer
