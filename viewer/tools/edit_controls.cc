#include "viewer/tools/edit_controls.h"

#include <fmt/core.h>

#include <array>

#include "viewer/tools/controls.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void TargetControls(Editor& editor) {
  static constexpr std::array kTargets = {"Scratch fork", "Live map"};
  Label("Paint on");
  int live = editor.paints_live() ? 1 : 0;
  if (Segments(kTargets, live)) {
    if (live == 1) {
      ImGui::OpenPopup("live");
    } else {
      editor.SetPaintsLive(false);
    }
  }
  if (ImGui::BeginPopup("live")) {
    Text("Every game on this map will see your strokes.");
    if (editor.has_scratch()) Text("Your scratch fork will be discarded.");
    const bool confirmed = AccentButton("Paint the live map");
    ImGui::SameLine();
    if (confirmed) editor.SetPaintsLive(true);
    if (Button("Cancel") || confirmed) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  if (editor.paints_live()) {
    Warning("Strokes change the map that games are using.");
  } else if (editor.has_scratch()) {
    Paragraph(
        fmt::format("Strokes go to {}, which no game uses. It does not follow the live "
                    "map's later edits.",
                    editor.working_copy()->info().name()));
  } else {
    Paragraph("Your first stroke makes a copy of the map, so no game is affected.");
  }
  Warning(editor.status());
}

void HistoryControls(Editor& editor) {
  const ImGuiIO& io = ImGui::GetIO();
  Heading("History");
  const std::string undo = fmt::format("Undo ({})###undo", editor.undo_steps());
  if (Button(undo.c_str(), editor.undo_steps() > 0) ||
      (io.KeyCtrl && !io.KeyShift && Shortcut('Z'))) {
    editor.Undo();
  }
  ImGui::SameLine();
  const std::string redo = fmt::format("Redo ({})###redo", editor.redo_steps());
  if (Button(redo.c_str(), editor.redo_steps() > 0) ||
      (io.KeyCtrl && (Shortcut('Y') || (io.KeyShift && Shortcut('Z'))))) {
    editor.Redo();
  }
  if (editor.paints_live()) return;
  ImGui::SameLine();
  if (Button("Discard the fork", editor.has_scratch())) editor.Reset();
}

void FollowingPaths(QueryModel& query) {
  Heading("Paths");
  if (!query.form.complete()) {
    return Paragraph("Place a start and a goal under Query, and their path follows your edits.");
  }
  ComparisonTable(query);
  WhyNoPath(query);
}

}  // namespace wayline::viewer
