#pragma once

#include <optional>
#include <string>

#include "viewer/model/editor.h"
#include "viewer/ui/canvas.h"

namespace wayline::viewer {

// The Edit tool's way to place and remove links: a click on each end, on any floors.
class LinkPlacer {
 public:
  void DrawPanel();
  void TakeMouse(Canvas& canvas, Editor& editor);
  void Cancel() { from_.reset(); }

 private:
  v1::Change Placing(Cell from, Cell to) const;

  std::string name_;
  std::string kind_;
  double cost_ = 1;
  bool two_way_ = true;
  int max_size_ = 0;
  std::optional<Cell> from_;
};

}  // namespace wayline::viewer
