// Seekers: what the server remembers for a unit between its queries.

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "viewer/tools/overlays.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class SeekersTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.seekers = true}; }
  bool loading() const override { return model().loading(); }
  std::string Hints() const override { return "Click a row: show that seeker's state"; }

  void DrawPanel() override {
    static constexpr std::array kScopes = {"This map", "No map"};
    Label("Seekers of", "Steer queries can keep a seeker without naming a map.");
    int mapless = model().mapless() ? 1 : 0;
    if (Segments(kScopes, mapless)) model().SetMapless(mapless == 1);
    Label("Find");
    ImGui::InputTextWithHint("##find", "part of an id", &wanted_);
    if (session().connection().connected()) Warning(model().list_status());
    DrawList();
    DrawChosen();
  }

  void DrawOnMap(Canvas& canvas) override {
    const SeekerView* view = model().view();
    if (view == nullptr) return;
    if (std::exchange(frame_chosen_, false)) canvas.Frame(view->Bounds());
    DrawSeeker(canvas, *view, layers_);
  }

 private:
  SeekerModel& model() const { return session().map().seekers; }

  void DrawList() {
    std::vector<const v1::SeekerInfo*> rows;
    for (const v1::SeekerInfo& seeker : model().seekers()) {
      if (seeker.id().find(wanted_) != std::string::npos) rows.push_back(&seeker);
    }
    if (rows.empty()) {
      Paragraph(model().seekers().empty()
                    ? "No seekers. One appears when a client sends a seeker id with aco, pso or "
                      "potential-field. The Studies tab runs some."
                    : "No seeker's id contains that.");
      return;
    }
    constexpr ImGuiTableFlags kFlags =
        ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;
    const float row_height = ImGui::GetFontSize() + 2 * ImGui::GetStyle().CellPadding.y;
    const float height = row_height * (1.2F + std::clamp<int>(rows.size(), 3, 10));
    if (!ImGui::BeginTable("seekers", 4, kFlags, {0, height})) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Id", ImGuiTableColumnFlags_WidthStretch, 2);
    ImGui::TableSetupColumn("Method", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableSetupColumn("Queries", ImGuiTableColumnFlags_WidthFixed, Scaled(52));
    ImGui::TableSetupColumn("Idle", ImGuiTableColumnFlags_WidthFixed, Scaled(40));
    HeaderRow(2);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()));
    while (clipper.Step()) {
      for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row)
        DrawRow(row, *rows[row]);
    }
    ImGui::EndTable();
  }

  void DrawRow(int row, const v1::SeekerInfo& seeker) {
    ImGui::TableNextColumn();
    if (BeginChoice(row, seeker.id() == model().chosen())) {
      model().Choose(seeker.id());
      frame_chosen_ = true;
    }
    Text(seeker.id().substr(0, seeker.id().find('\n')));
    Tooltip(seeker.id());
    ImGui::TableNextColumn();
    Text(fmt::format("{}", fmt::join(seeker.algorithms(), ", ")));
    ImGui::TableNextColumn();
    RightAligned(FormatShort(seeker.queries()));
    ImGui::TableNextColumn();
    RightAligned(fmt::format("{} s", seeker.idle_ms() / 1000));
  }

  void DrawChosen() {
    if (model().chosen().empty()) {
      if (!model().seekers().empty()) Paragraph("Pick a seeker. Looking never changes it.");
      return;
    }
    Heading(model().chosen());
    const SeekerView* view = model().view();
    if (absl::IsNotFound(model().view_status()) && view != nullptr) {
      Warning("The server no longer holds this seeker. This is its last state.");
    } else {
      Warning(model().view_status());
    }
    if (view == nullptr) return;
    const v1::GetSeekerResponse& state = view->state;
    const std::array facts = {Fact{"Queries", FormatCount(state.seeker().queries())},
                              Fact{"Memory", FormatBytes(state.seeker().state_bytes())}};
    FactTable("seeker", facts);
    Layer("Pheromones", layers_.pheromones, view->pheromones.cells, " cells");
    Layer("Crossings", layers_.crossings, view->crossings.cells, " cells");
    Layer("Remembered trail", layers_.trail, state.trail_xy_size() / 2, " points");
    Layer("Particles", layers_.particles, state.particles_size(), "");
    Layer("Virtual obstacles", layers_.virtual_obstacles, state.virtual_obstacles_size(), "");
    if (Button("Bring into view")) frame_chosen_ = true;
  }

  static void Layer(const char* name, bool& shown, int count, const char* unit) {
    ImGui::BeginDisabled(count == 0);
    ImGui::Checkbox(name, &shown);
    ImGui::SameLine();
    RightAligned(count == 0 ? "none" : FormatCount(count) + unit, kMutedColor);
    ImGui::EndDisabled();
  }

  std::string wanted_;
  SeekerLayers layers_;
  bool frame_chosen_ = false;
};

}  // namespace

std::unique_ptr<Tool> MakeSeekersTool(Session& session) {
  return std::make_unique<SeekersTool>(session);
}

}  // namespace wayline::viewer
