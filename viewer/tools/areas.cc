#include "viewer/tools/areas.h"

#include <algorithm>
#include <iterator>

namespace wayline::viewer {

std::optional<Rect> AreaDrag::TakeMouse(Canvas& canvas) {
  const Cell mouse = canvas.nearest();
  if (canvas.pressed()) corner_ = mouse;
  const Rect area = RectBetween(mouse, corner_.value_or(mouse));
  if (corner_ || canvas.hovered()) canvas.Outline(area, kSky);
  if (!corner_ || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return std::nullopt;
  Cancel();
  return area;
}

void EditDanger(Canvas& canvas, AreaDrag& drag, double cost, std::vector<DangerZone>& zones) {
  if (const std::optional<Rect> area = drag.TakeMouse(canvas)) zones.push_back({*area, cost});
  if (!canvas.right_clicked() || !canvas.hovered()) return;
  const auto newest = std::find_if(zones.rbegin(), zones.rend(), [&](const DangerZone& zone) {
    return Contains(zone.area, canvas.nearest());
  });
  if (newest != zones.rend()) zones.erase(std::next(newest).base());
}

void EditHazards(Canvas& canvas, AreaDrag& drag, const std::string& symbol, const HazardList& list,
                 Editor& editor) {
  for (const v1::Obstacle& hazard : list.hazards()) {
    for (const v1::Rect& rect : hazard.rects()) canvas.Outline(ToRect(rect), kPurple);
    canvas.Key(Glyph::kLine, kPurple, "hazard");
  }
  v1::EditMapRequest edit;
  if (const std::optional<Rect> area = drag.TakeMouse(canvas)) {
    AddHazard(edit, FreshName("hazard"), *area, symbol);
  } else if (const v1::Obstacle* hazard = canvas.hovered() ? list.At(canvas.nearest()) : nullptr) {
    canvas.readout = hazard->name();
    if (canvas.right_clicked()) AddObstacleRemoval(edit, hazard->name());
  }
  for (const v1::Change& change : edit.changes()) editor.Furnish(change);
}

}  // namespace wayline::viewer
