#include "viewer/tools/unit_overlay.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

// In the order of Unit::State.
struct Look {
  Rgba color;
  const char* label;
};
constexpr std::array<Look, 6> kLooks = {{{kBlue, "on its way"},
                                         {kGreen, "arrived"},
                                         {kGrey, "idle"},
                                         {MakeColor(70, 74, 84), "fixed"},
                                         {kOrange, "partial path"},
                                         {kVermilion, "failed"}}};

double RadiusOf(const Unit& unit, const Grid& grid) {
  if (!unit.on_cells) return unit.radius;
  return grid.hex() ? unit.size - 0.55 : unit.size / 2.0;
}

void DrawHeading(Surface& surface, const Unit& unit, Rgba color) {
  const double speed = std::hypot(unit.velocity.x, unit.velocity.y);
  if (!(speed > 0)) return;
  const double stretch = (unit.radius + Scaled(16) / surface.pixels_per_cell()) / speed;
  Point tip = unit.at;
  tip.x += unit.velocity.x * stretch;
  tip.y += unit.velocity.y * stretch;
  surface.Arrow(unit.at, tip, color, 1.5F);
}

}  // namespace

Rgba ColorOf(Unit::State state) { return kLooks[static_cast<int>(state)].color; }

const Unit* DrawUnits(Surface& surface, std::span<const Unit> units, UnitStyle style) {
  const double pixel = Scaled(1) / surface.pixels_per_cell();
  const double least_radius = (units.size() == 1 ? 4 : 2.5) * pixel;
  const Unit* under_mouse = nullptr;
  std::array<bool, kLooks.size()> keyed{};
  for (const Unit& unit : units) {
    const Point at = Between(unit.from, unit.at, style.glide);
    const double radius = std::max(RadiusOf(unit, surface.grid()), least_radius);
    if (!surface.IsInView(at, radius)) continue;
    const int state = static_cast<int>(unit.state);
    const Rgba color = WithAlpha(kLooks[state].color, style.opacity);
    const Glyph glyph = unit.on_cells && !surface.grid().hex() ? Glyph::kSquare : Glyph::kDisc;
    if (style.headings) DrawHeading(surface, unit, color);
    surface.Shape(glyph, at, radius, color);
    if (unit.state == Unit::State::kFailed) {
      surface.Shape(Glyph::kCross, at, radius / 2, WithAlpha(kWhite, style.opacity));
    } else if (unit.selected) {
      surface.Shape(Glyph::kDot, at, radius / 4, kYellow);
    }
    if (!std::exchange(keyed[state], true))
      surface.Key(glyph, kLooks[state].color, kLooks[state].label);
    if (surface.IsMouseNear(at, radius)) under_mouse = &unit;
  }
  return under_mouse;
}

void DrawUnitGoals(Surface& surface, std::span<const Unit> units) {
  std::optional<Point> last;  // Units that share a goal mostly follow one another.
  for (const Unit& unit : units) {
    if (!unit.goal || std::exchange(last, unit.goal) == unit.goal) continue;
    surface.Marker(Glyph::kRing, *unit.goal, kPurple, 5);
  }
  if (last) surface.Key(Glyph::kRing, kPurple, "goal");
}

}  // namespace wayline::viewer
