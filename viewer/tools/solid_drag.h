#pragma once

#include <optional>

#include "viewer/model/editor.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// Places obstacles on a mesh with the mouse.
class SolidDrag {
 public:
  enum class Kind { kBox, kCylinder };

  // A drag goes from corner to corner, or from the centre to the rim.
  void TakeMouse(MeshCanvas& canvas, Editor& editor, Kind kind);
  void Cancel() { from_.reset(); }

  float height = 1.5;  // Above the ground.

 private:
  std::optional<Point> from_;
  double level_ = 0;
};

// Removes the obstacle under the mouse, if there is one.
void RemoveObstacle(const MeshCanvas& canvas, Editor& editor);

}  // namespace wayline::viewer
