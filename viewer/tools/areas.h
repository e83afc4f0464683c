// Rectangles that are drawn with the mouse: a query's danger zones and a map's hazards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/model/editor.h"
#include "viewer/model/hazard_list.h"
#include "viewer/model/query_form.h"
#include "viewer/ui/canvas.h"

namespace wayline::viewer {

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
// Outlines the hazards. A drag places one of this terrain, and a right-click removes one.
void EditHazards(Canvas& canvas, AreaDrag& drag, const std::string& symbol, const HazardList& list,
                 Editor& editor);

}  // namespace wayline::viewer
