// Edit: paint terrain, place links and hazards, undo, and see the Query tool's paths follow.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "viewer/tools/areas.h"
#include "viewer/tools/controls.h"
#include "viewer/tools/link_placer.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class EditTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override {
    return {.query = true, .hazards = mode_ == Mode::kHazards};
  }
  void Leave() override {
    last_dab_.reset();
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
    DrawTarget();
    DrawModes();
    if (mode_ == Mode::kLinks) {
      links_.DrawPanel();
    } else if (mode_ == Mode::kHazards) {
      Heading("The next hazard");
      Paragraph(
          "It gives this terrain to the open cells under it until it is removed, and never opens a "
          "wall.");
      Warning(session().map().hazards.status());
      DrawTerrains();
    } else {
      DrawBrush();
      DrawTerrains();
    }
    DrawHistory();
    Heading("Paths");
    QueryModel& query = session().map().query;
    if (!query.form.complete()) {
      Paragraph("Place a start and a goal under Query, and their path follows your brush.");
      return;
    }
    ComparisonTable(query);
    if (const v1::Result* result = query.ResultOf(query.form.selected)) {
      Warning(ExplainOutcome(*result));
    }
  }

  void DrawOnMap(Canvas& canvas) override {
    QueryModel& query = session().map().query;
    query.flow().SetView(canvas.visible());
    if (const FlowField* field = query.flow().field()) DrawFlowField(canvas, *field);
    DrawQuery(canvas, query, /*paths=*/true);
    if (mode_ == Mode::kLinks) return links_.TakeMouse(canvas, editor());
    if (mode_ == Mode::kTerrain) return Brush(canvas);
    const v1::Layout& layout = canvas.map().info.layout();
    EditHazards(canvas, drag_, layout.legend(IdOf(layout, symbol_)).symbol(),
                session().map().hazards, editor());
  }

 private:
  enum class Mode { kTerrain, kLinks, kHazards };

  static constexpr int kMaxBrushSize = 64;

  // Every legend has "#", which stands in for a symbol that this one lacks.
  static std::uint8_t IdOf(const v1::Layout& layout, const std::string& symbol) {
    int wall = 0;
    for (int id = 0; id < layout.legend_size(); ++id) {
      if (layout.legend(id).symbol() == symbol) return id;
      if (layout.legend(id).symbol() == "#") wall = id;
    }
    return wall;
  }

  Editor& editor() const { return session().map().editor; }

  void Brush(Canvas& canvas) {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) last_dab_.reset();
    const Cell mouse = canvas.nearest();
    if (canvas.pressed()) {
      editor().BeginStroke();
      stroke_terrain_ = IdOf(canvas.map().info.layout(), ImGui::GetIO().KeyShift ? "." : symbol_);
    }
    if (canvas.pressed() || (last_dab_ && *last_dab_ != mouse)) {
      editor().Paint(
          BrushCells(canvas.grid().topology(), last_dab_.value_or(mouse), mouse, brush_size_),
          stroke_terrain_);
      last_dab_ = mouse;
    }
    if (!canvas.hovered()) return;
    if (canvas.grid().hex()) return canvas.OutlineHexes(mouse, HexBrushRadius(brush_size_), kSky);
    canvas.Outline(BrushAt(mouse, brush_size_), kSky);
  }

  void DrawModes() {
    static constexpr std::array kModes = {"Terrain", "Links", "Hazards"};
    if (!session().connection().past_release_1()) {
      mode_ = Mode::kTerrain;
      return;
    }
    Label("Mouse (M)");
    int mode = static_cast<int>(mode_);
    Segments(kModes, mode);
    if (Shortcut('M')) mode = (mode + 1) % static_cast<int>(kModes.size());
    if (mode != static_cast<int>(mode_)) Leave();
    mode_ = static_cast<Mode>(mode);
  }

  void DrawTarget() {
    static constexpr std::array kTargets = {"Scratch fork", "Live map"};
    Label("Paint on");
    int live = editor().paints_live() ? 1 : 0;
    if (Segments(kTargets, live)) {
      if (live == 1) {
        ImGui::OpenPopup("live");
      } else {
        editor().SetPaintsLive(false);
      }
    }
    if (ImGui::BeginPopup("live")) {
      Text("Every game on this map will see your strokes.");
      if (editor().has_scratch()) Text("Your scratch fork will be discarded.");
      const bool confirmed = AccentButton("Paint the live map");
      ImGui::SameLine();
      if (confirmed) editor().SetPaintsLive(true);
      if (Button("Cancel") || confirmed) ImGui::CloseCurrentPopup();
      ImGui::EndPopup();
    }
    if (editor().paints_live()) {
      Warning("Strokes change the map that games are using.");
    } else if (editor().has_scratch()) {
      Paragraph(
          fmt::format("Strokes go to {}, which no game uses. It does not follow the live "
                      "map's later edits.",
                      map()->info().name()));
    } else {
      Paragraph("Your first stroke makes a copy of the map, so no game is affected.");
    }
    Warning(editor().status());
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
    const int chosen = IdOf(layout, symbol_);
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

  void DrawHistory() {
    const ImGuiIO& io = ImGui::GetIO();
    Heading("History");
    const std::string undo = fmt::format("Undo ({})###undo", editor().undo_steps());
    if (Button(undo.c_str(), editor().undo_steps() > 0) ||
        (io.KeyCtrl && !io.KeyShift && Shortcut('Z'))) {
      editor().Undo();
    }
    ImGui::SameLine();
    const std::string redo = fmt::format("Redo ({})###redo", editor().redo_steps());
    if (Button(redo.c_str(), editor().redo_steps() > 0) ||
        (io.KeyCtrl && (Shortcut('Y') || (io.KeyShift && Shortcut('Z'))))) {
      editor().Redo();
    }
    if (editor().paints_live()) return;
    ImGui::SameLine();
    if (Button("Discard the fork", editor().has_scratch())) editor().Reset();
  }

  Mode mode_ = Mode::kTerrain;
  LinkPlacer links_;
  AreaDrag drag_;
  std::string symbol_ = "#";
  int brush_size_ = 1;
  std::uint8_t stroke_terrain_ = 0;
  std::optional<Cell> last_dab_;  // Set during a stroke.
};

}  // namespace

std::unique_ptr<Tool> MakeEditTool(Session& session) { return std::make_unique<EditTool>(session); }

}  // namespace wayline::viewer
