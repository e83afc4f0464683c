#include "viewer/app/help.h"

#include <vector>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void DrawHelp(bool toggle) {
  const bool was_open = ImGui::IsPopupOpen("help");
  if (toggle && !was_open) ImGui::OpenPopup("help");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({Scaled(440), 0}, {Scaled(440), screen.y});
  if (!ImGui::BeginPopup("help")) return;
  if (was_open && (toggle || Shortcut(kEscapeKey))) ImGui::CloseCurrentPopup();
  const auto section = [](const char* title, const std::vector<Fact>& rows) {
    Heading(title);
    FactTable(title, rows);
  };
  section("Everywhere", {{"1 to 8", "Choose a tool"},
                         {"Wheel, + -", "Zoom"},
                         {"Right-drag", "Pan, or in orbit turn; the middle button pans"},
                         {"F", "Fit the map to the window"},
                         {"PgUp, PgDn", "The floor above, the floor below"},
                         {"O", "A mesh from above, or in orbit"},
                         {"Tab", "Grid and coordinates"},
                         {"Ctrl-click", "On a slider: type a value"}});
  section("Query", {{"Click", "Place the start, and after that the goal"},
                    {"Shift-click", "Add a goal"},
                    {"Ctrl-click", "Place the start again"},
                    {"Drag", "Move the start or a goal"},
                    {"Right-click", "Remove the start or a goal"},
                    {"M", "Place markers, or drag danger zones"},
                    {"Space", "Play or pause the search"},
                    {"Left, Right", "Step through it"}});
  section("Watch", {{"Space", "Pause or resume"},
                    {"Click", "Inspect a unit's query, or a row's"},
                    {"H", "The heat map of traffic, of failures, or none"},
                    {"R, Esc", "Replay it; go back to the list"}});
  section("Edit", {{"Drag", "Paint; with Shift, clear"},
                   {"[ ]", "Brush size"},
                   {"M", "Terrain, links, hazards; on a mesh, obstacles"},
                   {"Ctrl+Z, Ctrl+Y", "Undo, redo"}});
  section("Army",
          {{"Click", "Add a unit; with Shift, a goal"}, {"M", "Nearest goal, or one goal each"}});
  section("Units", {{"S, P, C", "Squad, plan or crowd"},
                    {"M", "Place units, select them, or draw walls"},
                    {"Right-click", "Order the selected units there"},
                    {"Space, arrows", "Pause; step through a plan"},
                    {"A, X, Delete", "Select all; halt; remove"}});
  section("Studies and Play", {{"Space", "Start or pause"},
                               {"R", "Start again"},
                               {"I, J, K, L", "Up, left, down, right; also the arrows"}});
  ImGui::EndPopup();
}

}  // namespace wayline::viewer
