#include "maps/render/panels.h"

#include <algorithm>
#include <cmath>

namespace wayline::maps {

Panels::Panels(const GridMap& map) : lattice_{map.topology} {
  // Hexes overhang the lattice by half a cell along their lines, and by their tips across them.
  const double tips = lattice_.tip - 0.5;
  Point pitch{1, 1};
  Point before;
  Point after;
  if (ShiftsRows(map.topology)) {
    pitch.y = kHexRowPitch;
    before = {0, tips};
    after = {0.5, tips};
  } else if (ShiftsColumns(map.topology)) {
    pitch.x = kHexRowPitch;
    before = {tips, 0};
    after = {tips, 0.5};
  }
  const Point size{(before.x + map.width + after.x) * pitch.x,
                   (before.y + map.height + after.y) * pitch.y};

  const double even_columns = std::ceil(std::sqrt(map.floors * size.y / size.x));
  columns_ = static_cast<int>(std::clamp<double>(even_columns, 1, map.floors));
  const int rows = (map.floors + columns_ - 1) / columns_;
  const double fitting = std::floor(1024 / std::max(size.x * columns_, size.y * rows));
  cell_pixels_ = std::clamp(fitting, 1 / std::min(pitch.x, pitch.y), 48.0);
  to_panel_ =
      Transform{before}.Then(Transform::Scale(pitch.x * cell_pixels_, pitch.y * cell_pixels_));
  from_panel_ = to_panel_.Inverse();

  panel_.width = static_cast<int>(std::ceil(size.x * cell_pixels_));
  panel_.height = static_cast<int>(std::ceil(size.y * cell_pixels_));
  if (map.floors > 1) {
    margin_ = 28 * std::max(std::max(panel_.width * columns_, panel_.height * rows) / 1024, 1);
  }
  width_ = margin_ + columns_ * (panel_.width + margin_);
  height_ = margin_ + rows * (panel_.height + margin_);
}

Rect Panels::PanelOf(int floor) const {
  const int inside = std::clamp(floor, 0, kMaxFloors);
  return {margin_ + inside % columns_ * (panel_.width + margin_),
          margin_ + inside / columns_ * (panel_.height + margin_), panel_.width, panel_.height};
}

Point Panels::CentreOf(Cell cell) const {
  const Rect panel = PanelOf(cell.floor);
  const Point centre = to_panel_(lattice_.CentreOf(cell));
  return {panel.x + centre.x, panel.y + centre.y};
}

Cell Panels::CellAt(int x, int y) const { return lattice_.CellAt(from_panel_({x + 0.5, y + 0.5})); }

}  // namespace wayline::maps
