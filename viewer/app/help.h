#pragma once

namespace wayline::viewer {

// The list of mouse actions and keys, over the middle of the window. Call it each frame.
void DrawHelp(bool toggle);

}  // namespace wayline::viewer
