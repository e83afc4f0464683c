// Units on the map: the user's own, or a game's.
#pragma once

#include <span>

#include "viewer/model/units/unit.h"
#include "viewer/ui/surface.h"

namespace wayline::viewer {

Rgba ColorOf(Unit::State state);

struct UnitStyle {
  double glide = 1;  // How far each is from `from` to `at`.
  double opacity = 1;
  bool headings = false;
};

// Each at its true size, unless that is too small to see. Returns one under the mouse, or null.
const Unit* DrawUnits(Surface& surface, std::span<const Unit> units, UnitStyle style);
void DrawUnitGoals(Surface& surface, std::span<const Unit> units);

}  // namespace wayline::viewer
