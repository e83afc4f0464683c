#include "viewer/app/floor_picker.h"

#include <algorithm>
#include <cfloat>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void DrawFloorPicker(int floors, int& floor) {
  if (floors < 2) return;
  Label("Floor shown");
  if (ImGui::ArrowButton("down", ImGuiDir_Down) || Shortcut(kPageDownKey, /*repeat=*/true)) --floor;
  Tooltip("The floor below (Page Down).");
  ImGui::SameLine(0, Scaled(2));
  if (ImGui::ArrowButton("up", ImGuiDir_Up) || Shortcut(kPageUpKey, /*repeat=*/true)) ++floor;
  Tooltip("The floor above (Page Up).");
  floor = std::clamp(floor, 0, floors - 1);
  ImGui::SameLine(0, Scaled(2));
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderInt("##floor", &floor, 0, floors - 1, "%d", ImGuiSliderFlags_AlwaysClamp);
  ImGui::Separator();
}

}  // namespace wayline::viewer
