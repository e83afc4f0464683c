#include "viewer/app/floor_picker.h"

#include <algorithm>
#include <array>
#include <cfloat>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

void FloorControls(int floors, int& floor, const char* format) {
  if (ImGui::ArrowButton("down", ImGuiDir_Down) || Shortcut(kPageDownKey, /*repeat=*/true)) --floor;
  Tooltip("The floor below (Page Down).");
  ImGui::SameLine(0, Scaled(2));
  if (ImGui::ArrowButton("up", ImGuiDir_Up) || Shortcut(kPageUpKey, /*repeat=*/true)) ++floor;
  Tooltip("The floor above (Page Up).");
  floor = std::clamp(floor, 0, floors - 1);
  ImGui::SameLine(0, Scaled(2));
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderInt("##floor", &floor, 0, floors - 1, format, ImGuiSliderFlags_AlwaysClamp);
}

}  // namespace

void DrawFloorPicker(int floors, int& floor) {
  if (floors < 2) return;
  Label("Floor shown");
  FloorControls(floors, floor, "%d");
  ImGui::Separator();
}

void DrawMeshViewPicker(int storeys, MeshView& view) {
  static constexpr std::array kViews = {"From above", "Orbit"};
  Label("View (O)", "In orbit a right-drag turns the mesh, and with Shift pans it.");
  int orbiting = view.orbiting ? 1 : 0;
  Segments(kViews, orbiting);
  view.orbiting = (orbiting == 1) != Shortcut('O');
  if (storeys > 1) {
    Label("Storey shown", "Those above it are cut away.");
    int storey = view.storey.value_or(storeys);  // One past the top stands for all.
    FloorControls(storeys + 1, storey, view.storey ? "%d" : "all");
    view.storey = storey < storeys ? std::optional(storey) : std::nullopt;
  }
  ImGui::Separator();
}

}  // namespace wayline::viewer
