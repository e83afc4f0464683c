// What is drawn on a grid with the mouse: strokes, a query's danger zones and a map's hazards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/model/editor.h"
#include "viewer/model/obstacle_list.h"
#include "viewer/model/query_form.h"
#include "viewer/ui/canvas.h"

namespace wayline::viewer {

class BrushDrag {
 public:
  // Outlines the brush. A drag paints this terrain, or with Shift clears.
  void TakeMouse(Canvas& canvas, Editor& editor, const std::string& symbol, int size);
  void Cancel() { last_dab_.reset(); }

 private:
  std::uint8_t terrain_ = 0;
  std::optional<Cell> last_dab_;  // Set during a stroke.
};

class AreaDrag {
 public:
  // Outlines the rectangle while it is being dragged, and returns it on the release.
  std::optional<Rect> TakeMouse(Canvas& canvas);
  void Cancel() { corner_.reset(); }

 private:
  std::optional<Cell> corner_;
};

// A drag adds a zone of this cost, and a right-click removes one.
void EditDanger(Canvas& canvas, AreaDrag& drag, double cost, std::vector<DangerZone>& zones);
// A drag places a hazard of this terrain, and a right-click removes one.
void EditHazards(Canvas& canvas, AreaDrag& drag, const std::string& symbol,
                 const ObstacleList& list, Editor& editor);

}  // namespace wayline::viewer
