#pragma once

#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// A row of a panel, also worked by Page Up and Page Down. A map of one floor gets none.
void DrawFloorPicker(int floors, int& floor);
// From above or in orbit, and which storey.
void DrawMeshViewPicker(int storeys, MeshView& view);

}  // namespace wayline::viewer
