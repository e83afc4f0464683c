#include "viewer/ui/glyph.h"

#include <algorithm>
#include <cmath>

#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

constexpr Rgba kPaperColor = MakeColor(243, 243, 238);

void FillShape(ImDrawList& draw, Glyph glyph, ImVec2 center, float radius, Rgba color) {
  if (glyph == Glyph::kDisc) {
    draw.AddCircleFilled(center, radius, color);
  } else if (glyph == Glyph::kDiamond) {
    draw.AddNgonFilled(center, radius * 1.2F, color, 4);
  } else {
    const float half = radius * 0.9F;
    draw.AddRectFilled({center.x - half, center.y - half}, {center.x + half, center.y + half},
                       color, half / 4);
  }
}

}  // namespace

void DrawGlyph(ImDrawList& draw, Glyph glyph, ImVec2 center, float radius, Rgba color) {
  const ImVec2 least{center.x - radius, center.y - radius};
  const ImVec2 most{center.x + radius, center.y + radius};
  const double alpha = (color >> 24) / 255.0;
  switch (glyph) {
    case Glyph::kDisc:
    case Glyph::kSquare:
    case Glyph::kDiamond:
      FillShape(draw, glyph, center, radius, WithAlpha(kInk, alpha));
      FillShape(draw, glyph, center, radius - Scaled(1.3F), color);
      break;
    case Glyph::kUp:
    case Glyph::kDown: {
      // Clockwise either way, which smooth edges need.
      const float reach = glyph == Glyph::kUp ? radius : -radius;
      const ImVec2 tip{center.x, center.y - reach};
      const ImVec2 second{center.x + reach, center.y + 0.8F * reach};
      const ImVec2 third{center.x - reach, center.y + 0.8F * reach};
      draw.AddTriangleFilled(tip, second, third, color);
      draw.AddTriangle(tip, second, third, kInk);
      break;
    }
    case Glyph::kDot:
      draw.AddCircleFilled(center, radius, color);
      break;
    case Glyph::kCross:
      draw.AddLine(least, most, color, Scaled(2.5F));
      draw.AddLine({least.x, most.y}, {most.x, least.y}, color, Scaled(2.5F));
      break;
    case Glyph::kRing:
      draw.AddCircleFilled(center, radius, WithAlpha(color, 0.08 * alpha));
      draw.AddCircle(center, radius, color, 0, Scaled(1.6F));
      break;
    case Glyph::kLine:
      if (color == kInk) draw.AddRectFilled(least, most, kPaperColor);
      draw.AddLine({least.x, center.y}, {most.x, center.y}, color, Scaled(3));
      break;
    case Glyph::kArrow:
      draw.AddRectFilled(least, most, kPaperColor);
      DrawArrow(draw, {least.x + 1, center.y}, {most.x - 1, center.y}, color, Scaled(1.3F));
      break;
    case Glyph::kCell:
      draw.AddRectFilled(least, most, kPaperColor);
      draw.AddRectFilled(least, most, color);
      draw.AddRect(least, most, WithAlpha(kWhite, 0.35));
      break;
    case Glyph::kHatch:
      draw.AddLine({least.x, most.y}, {most.x, least.y}, color, Scaled(1.5F));
      draw.AddRect(least, most, color);
      break;
    case Glyph::kHeat:
      draw.AddRectFilled(least, most, kPaperColor);
      for (float x = least.x; x < most.x; ++x) {
        draw.AddRectFilled({x, least.y}, {x + 1, most.y}, HeatColor((x - least.x) / (2 * radius)));
      }
      break;
  }
}

void DrawArrow(ImDrawList& draw, ImVec2 from, ImVec2 to, Rgba color, float thickness) {
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  if (!(length > 1)) return;
  const float head = std::min(length / 2, 4.5F * thickness);
  const ImVec2 back{(from.x - to.x) / length * head, (from.y - to.y) / length * head};
  const ImVec2 neck{to.x + back.x, to.y + back.y};
  const ImVec2 shaft[] = {from, neck};
  draw.AddPolyline(shaft, 2, color, 0, thickness);
  draw.AddTriangleFilled(to, {neck.x + back.y / 2, neck.y - back.x / 2},
                         {neck.x - back.y / 2, neck.y + back.x / 2}, color);
}

}  // namespace wayline::viewer
