#pragma once

#include <optional>
#include <string>

#include "viewer/model/editor.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// The Edit tool's way to place and remove links: a click on each end, on any floors.
class LinkPlacer {
 public:
  void DrawPanel(bool on_mesh);
  void TakeMouse(Canvas& canvas, Editor& editor);
  void TakeMouse(MeshCanvas& canvas, Editor& editor);
  void Cancel() { from_.reset(); }

 private:
  // Takes the clicks, with the mouse at this end, and gives the first end once there are two.
  std::optional<Point> TakeEnds(Surface& surface, Point mouse);
  // All but the ends of a Link or a MeshLink.
  template <typename Link>
  void Describe(Link& link);

  std::string name_;
  std::string kind_;
  double cost_ = 1;
  bool two_way_ = true;
  int max_size_ = 0;
  std::optional<Point> from_;
};

}  // namespace wayline::viewer
