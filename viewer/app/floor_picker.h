#pragma once

namespace wayline::viewer {

// A row of a panel, also worked by Page Up and Page Down. A map of one floor gets none.
void DrawFloorPicker(int floors, int& floor);

}  // namespace wayline::viewer
