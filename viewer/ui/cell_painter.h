#pragma once

#include <imgui.h>

#include "viewer/model/camera.h"
#include "viewer/model/grid.h"
#include "viewer/model/palette.h"

namespace wayline::viewer {

// Paints rectangles of cells in the current window, as squares or as hexes. The work follows the
// size of the view and not that of the map, so pass only cells that are in view.
class CellPainter {
 public:
  // `origin` is the view's corner on the screen.
  CellPainter(const Grid& grid, const Camera& camera, ImVec2 origin)
      : grid_(grid), camera_(camera), origin_(origin) {}

  double pixels_per_cell() const { return camera_.pixels_per_cell(); }
  ImVec2 ToScreen(Point point) const;
  // Hexes are large enough to be drawn with their corners.
  bool shows_corners() const;

  // The texture stretches over the cells `covered`.
  void Paint(Rect cells, ImTextureID texture, Rect covered) const;
  void Fill(Rect cells, Rgba color) const;

 private:
  // Which place in the texture each place among the cells shows.
  struct Source {
    ImVec2 At(double column, double row) const;

    ImVec2 uv_at_origin;
    ImVec2 uv_per_cell;
    Rgba tint = kWhite;
  };

  void Paint(Rect cells, const Source& source) const;
  // A row of pointed hexes, or a column of flat ones.
  void PaintHexLine(Cell first, int count, const Source& source) const;

  const Grid& grid_;
  const Camera& camera_;
  ImVec2 origin_;
};

}  // namespace wayline::viewer
