#include "viewer/ui/cell_painter.h"

#include <numbers>

#include "viewer/model/raster.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {

ImVec2 CellPainter::ToScreen(Point point) const {
  const Point pixel = camera_.ToPixels(point);
  return {static_cast<float>(origin_.x + pixel.x), static_cast<float>(origin_.y + pixel.y)};
}

bool CellPainter::shows_corners() const { return grid_.hex() && pixels_per_cell() >= Scaled(8); }

ImVec2 CellPainter::Source::At(double column, double row) const {
  return {static_cast<float>(uv_at_origin.x + column * uv_per_cell.x),
          static_cast<float>(uv_at_origin.y + row * uv_per_cell.y)};
}

void CellPainter::Paint(Rect cells, ImTextureID texture, Rect covered) const {
  const ImVec2 per_cell{1.0F / covered.width, 1.0F / covered.height};
  ImGui::GetWindowDrawList()->PushTextureID(texture);
  Paint(cells, {{-covered.x * per_cell.x, -covered.y * per_cell.y}, per_cell});
  ImGui::GetWindowDrawList()->PopTextureID();
}

void CellPainter::Fill(Rect cells, Rgba color) const {
  Paint(cells, {ImGui::GetFontTexUvWhitePixel(), {0, 0}, color});
}

void CellPainter::Paint(Rect cells, const Source& source) const {
  constexpr double kLeastShiftedPixels = 3;  // Below this, the shift of a line does not show.
  if (IsEmpty(cells)) return;
  const int right = cells.x + cells.width;
  const int bottom = cells.y + cells.height;
  if (!grid_.hex() || pixels_per_cell() < kLeastShiftedPixels) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.PrimReserve(6, 4);
    draw.PrimRectUV(ToScreen(grid_.CornerOf(cells.x, cells.y)),
                    ToScreen(grid_.CornerOf(right, bottom)), source.At(cells.x, cells.y),
                    source.At(right, bottom), source.tint);
  } else if (HasShiftedRows(grid_.topology())) {
    for (int y = cells.y; y < bottom; ++y) PaintHexLine({cells.x, y}, cells.width, source);
  } else {
    for (int x = cells.x; x < right; ++x) PaintHexLine({x, cells.y}, cells.height, source);
  }
}

// One strip of the texture covers the hexes' middles, and each gets two triangles for its tips.
// Small hexes are bricks: a wider strip, and no tips.
void CellPainter::PaintHexLine(Cell first, int count, const Source& source) const {
  constexpr double kRadius = std::numbers::inv_sqrt3;
  const bool rows = HasShiftedRows(grid_.topology());
  const Point start = grid_.CenterOf(first);
  // `along` is in cells from where the line begins, and `across` from its middle.
  const auto place = [&](double along, double across) {
    return ToScreen(rows ? Point{start.x - 0.5 + along, start.y + across}
                         : Point{start.x + across, start.y - 0.5 + along});
  };
  const auto uv = [&](double along) {
    return rows ? source.At(first.x + along, first.y + 0.5)
                : source.At(first.x + 0.5, first.y + along);
  };
  const bool tips = shows_corners();
  const double half = tips ? kRadius / 2 : 0.75 * kRadius;
  const int tip_vertices = tips ? 6 * count : 0;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PrimReserve(6 + tip_vertices, 4 + tip_vertices);
  draw.PrimRectUV(place(0, -half), place(count, half), uv(0), uv(count), source.tint);
  for (int i = 0; tips && i < count; ++i) {
    const ImVec2 texel = uv(i + 0.5);
    for (const double side : {-1.0, 1.0}) {
      draw.PrimVtx(place(i, side * half), texel, source.tint);
      draw.PrimVtx(place(i + 1, side * half), texel, source.tint);
      draw.PrimVtx(place(i + 0.5, side * kRadius), texel, source.tint);
    }
  }
}

}  // namespace wayline::viewer
