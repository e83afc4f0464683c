#include "viewer/tools/areas.h"

#include <algorithm>
#include <iterator>

namespace wayline::viewer {

void BrushDrag::TakeMouse(Canvas& canvas, Editor& editor, const std::string& symbol, int size) {
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) Cancel();
  const Cell mouse = canvas.nearest();
  if (canvas.pressed()) {
    editor.BeginStroke();
    terrain_ = TerrainIdOf(canvas.map().info.layout(), ImGui::GetIO().KeyShift ? "." : symbol);
  }
  if (canvas.pressed() || (last_dab_ && *last_dab_ != mouse)) {
    editor.Paint(BrushCells(canvas.grid().topology(), last_dab_.value_or(mouse), mouse, size),
                 terrain_);
    last_dab_ = mouse;
  }
  if (!canvas.hovered()) return;
  if (canvas.grid().hex()) return canvas.OutlineHexes(mouse, HexBrushRadius(size), kSky);
  canvas.Outline(BrushAt(mouse, size), kSky);
}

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

void EditHazards(Canvas& canvas, AreaDrag& drag, const std::string& symbol,
                 const ObstacleList& list, Editor& editor) {
  v1::EditMapRequest edit;
  if (const std::optional<Rect> area = drag.TakeMouse(canvas)) {
    AddHazard(edit, FreshName("hazard"), *area, symbol);
  } else if (canvas.right_clicked() && canvas.hovered()) {
    const std::vector<const v1::Obstacle*> under = list.At(canvas.nearest());
    const auto hazard = std::ranges::find(under, true, &v1::Obstacle::hazard);
    if (hazard != under.end()) AddObstacleRemoval(edit, (*hazard)->name());
  }
  for (const v1::Change& change : edit.changes()) editor.Furnish(change);
}

}  // namespace wayline::viewer
