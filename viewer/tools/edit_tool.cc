// Edit: paint terrain, place links and hazards, undo, and see the Query tool's paths follow.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "viewer/tools/areas.h"
#include "viewer/tools/edit_controls.h"
#include "viewer/tools/link_placer.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class EditTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.query = true}; }
  void Leave() override {
    brush_.Cancel();
    links_.Cancel();
    drag_.Cancel();
  }
  MapCopy* map() override { return editor().working_copy(); }
  bool loading() const override { return editor().busy() || session().map().query.busy(); }

  std::string Hints() const override {
    if (mode_ == Mode::kLinks)
      return "Click twice: place a link · Right-click: remove one · Ctrl+Z: undo";
    if (mode_ == Mode::kHazards)
      return "Drag: place a hazard · Right-click: remove one · Ctrl+Z: undo";
    return "Drag: paint · Shift-drag: clear · [ ]: brush size · Ctrl+Z: undo · Ctrl+Y: redo";
  }

  void DrawPanel() override {
    TargetControls(editor());
    DrawModes();
    if (mode_ == Mode::kLinks) {
      links_.DrawPanel(/*on_mesh=*/false);
    } else if (mode_ == Mode::kHazards) {
      Heading("The next hazard");
      Paragraph(
          "It gives this terrain to the open cells under it until it is removed, and never opens a "
          "wall.");
      Warning(session().obstacles().status());
      DrawTerrains();
    } else {
      DrawBrush();
      DrawTerrains();
    }
    HistoryControls(editor());
    FollowingPaths(session().map().query);
  }

  void DrawOnMap(Canvas& canvas) override {
    QueryModel& query = session().map().query;
    query.flow().SetView(canvas.visible());
    if (const FlowField* field = query.flow().field()) DrawFlowField(canvas, *field);
    DrawExplanation(canvas, query.explainer(), session().obstacles());
    DrawQuery(canvas, query, /*paths=*/true);
    if (mode_ == Mode::kLinks) return links_.TakeMouse(canvas, editor());
    if (mode_ == Mode::kTerrain) return brush_.TakeMouse(canvas, editor(), symbol_, brush_size_);
    const v1::Layout& layout = canvas.map().info.layout();
    EditHazards(canvas, drag_, layout.legend(TerrainIdOf(layout, symbol_)).symbol(),
                session().obstacles(), editor());
  }

 private:
  enum class Mode { kTerrain, kLinks, kHazards };

  static constexpr int kMaxBrushSize = 64;

  Editor& editor() const { return session().map().editor; }

  void DrawModes() {
    static constexpr std::array kModes = {"Terrain", "Links", "Hazards"};
    if (!session().connection().past_release_1()) {
      mode_ = Mode::kTerrain;
      return;
    }
    int mode = static_cast<int>(mode_);
    if (MouseModes(kModes, mode)) Leave();
    mode_ = static_cast<Mode>(mode);
  }

  void DrawBrush() {
    Heading("Brush");
    if (Shortcut('[', /*repeat=*/true)) brush_size_ = std::max(brush_size_ - 1, 1);
    if (Shortcut(']', /*repeat=*/true)) brush_size_ = std::min(brush_size_ + 1, kMaxBrushSize);
    Label("Size");
    ImGui::SliderInt("##size", &brush_size_, 1, kMaxBrushSize, "%d",
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
  }

  void DrawTerrains() {
    const MapCopy* copy = map();
    if (copy == nullptr) return;
    const v1::Layout& layout = copy->info().layout();
    const TerrainColors colors = ColorsOf(layout);
    if (!ImGui::BeginTable("terrains", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX))
      return;
    ImGui::TableSetupColumn("Terrain");
    ImGui::TableSetupColumn("Symbol", ImGuiTableColumnFlags_WidthFixed, Scaled(56));
    ImGui::TableSetupColumn("Cost", ImGuiTableColumnFlags_WidthFixed, Scaled(64));
    HeaderRow(1);
    const int chosen = TerrainIdOf(layout, symbol_);
    for (int id = 0; id < layout.legend_size(); ++id) {
      const v1::Terrain& terrain = layout.legend(id);
      ImGui::TableNextColumn();
      if (BeginChoice(id, id == chosen)) symbol_ = terrain.symbol();
      Swatch(colors[id]);
      Text(TerrainName(terrain));
      ImGui::TableNextColumn();
      RightAligned(terrain.symbol());
      ImGui::TableNextColumn();
      RightAligned(terrain.blocked() ? "blocked" : fmt::format("{:g}", terrain.cost()));
    }
    ImGui::EndTable();
  }

  Mode mode_ = Mode::kTerrain;
  LinkPlacer links_;
  AreaDrag drag_;
  std::string symbol_ = "#";
  int brush_size_ = 1;
  BrushDrag brush_;
};

}  // namespace

std::unique_ptr<Tool> MakeEditTool(Session& session) { return std::make_unique<EditTool>(session); }

}  // namespace wayline::viewer
