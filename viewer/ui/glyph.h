// The shapes of markers, on the map and in the legend. Meaning never rests on colour alone.
#pragma once

#include <imgui.h>

#include "viewer/model/palette.h"

namespace wayline::viewer {

enum class Glyph {
  kDisc,
  kSquare,
  kDiamond,
  kUp,
  kDown,
  kDot,
  kCross,
  kRing,
  kLine,
  kArrow,
  kCell,
  kHatch,
  kHeat
};

void DrawGlyph(ImDrawList& draw, Glyph glyph, ImVec2 center, float radius, Rgba color);
void DrawArrow(ImDrawList& draw, ImVec2 from, ImVec2 to, Rgba color, float thickness);

}  // namespace wayline::viewer
