#include "viewer/ui/grid_overlay.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

// The first of 1, 5, 10, 50 and so on that spans `pixels`. Each divides the next.
int GridStep(double pixels_per_cell, float pixels) {
  int step = 1;
  for (bool five = true; step * pixels_per_cell < pixels; five = !five) step *= five ? 5 : 2;
  return step;
}

int RoundUp(int value, int step) { return (value + step - 1) / step * step; }

// Three edges of each; its neighbours draw the others.
void DrawHexEdges(const Canvas& canvas) {
  const Rect cells = canvas.visible();
  for (int y = cells.y; y < cells.y + cells.height; ++y) {
    for (int x = cells.x; x < cells.x + cells.width; ++x) {
      const std::array<Point, 6> corners = canvas.grid().HexCorners({x, y});
      std::array<ImVec2, 4> edges;
      for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = canvas.ToScreen(corners[i]);
      ImGui::GetWindowDrawList()->AddPolyline(edges.data(), edges.size(), WithAlpha(kGrey, 0.6), 0,
                                              1);
    }
  }
}

}  // namespace

void DrawGrid(const Canvas& canvas) {
  const Rect cells = canvas.visible();
  if (IsEmpty(cells)) return;
  const auto corner = [&](double x, double y) {
    const ImVec2 point = canvas.ToScreen(canvas.grid().CornerOf(x, y));
    return ImVec2(std::round(point.x), std::round(point.y));
  };
  const ImVec2 least = corner(cells.x, cells.y);
  const ImVec2 most = corner(cells.x + cells.width, cells.y + cells.height);
  const bool hex = canvas.grid().hex();
  const int line_step = GridStep(canvas.pixels_per_cell(), Scaled(hex ? 14 : 8));
  const int label_step = GridStep(canvas.pixels_per_cell(), Scaled(42));
  const auto shade = [&](int at) { return WithAlpha(kGrey, at % label_step == 0 ? 0.75 : 0.3); };

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  if (hex && line_step == 1) {
    DrawHexEdges(canvas);
  } else {
    for (int x = RoundUp(cells.x, line_step); x < cells.x + cells.width; x += line_step) {
      draw.AddRectFilled({corner(x, 0).x, least.y}, {corner(x, 0).x + 1, most.y}, shade(x));
    }
    for (int y = RoundUp(cells.y, line_step); y < cells.y + cells.height; y += line_step) {
      draw.AddRectFilled({least.x, corner(0, y).y}, {most.x, corner(0, y).y + 1}, shade(y));
    }
  }

  // The rulers lie beside the map, or at the view's edge once the map passes it.
  const float pad = Scaled(4);
  const ImVec2 band{ImGui::CalcTextSize(std::to_string(canvas.map().height()).c_str()).x + 2 * pad,
                    ImGui::GetFontSize() + pad};
  const ImVec2 ruler{std::max(least.x - band.x, ImGui::GetWindowPos().x),
                     std::max(least.y - band.y, ImGui::GetWindowPos().y)};
  const ImVec2 inner{ruler.x + band.x, ruler.y + band.y};
  draw.AddRectFilled(ruler, {most.x, inner.y}, WithAlpha(kBackdropColor, 0.88));
  draw.AddRectFilled({ruler.x, inner.y}, {inner.x, most.y}, WithAlpha(kBackdropColor, 0.88));
  for (int x = RoundUp(cells.x, label_step); x < cells.x + cells.width; x += label_step) {
    const std::string text = std::to_string(x);
    const float middle = corner(x + 0.5, 0).x;
    if (middle < inner.x) continue;
    draw.AddText({middle - ImGui::CalcTextSize(text.c_str()).x / 2, ruler.y + pad / 2}, kTextColor,
                 text.c_str());
  }
  for (int y = RoundUp(cells.y, label_step); y < cells.y + cells.height; y += label_step) {
    const std::string text = std::to_string(y);
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const float middle = corner(0, y + 0.5).y;
    if (middle < inner.y) continue;
    draw.AddText({inner.x - pad - size.x, middle - size.y / 2}, kTextColor, text.c_str());
  }
}

}  // namespace wayline::viewer
