// Units: play a squad, a plan or a crowd. Place units, select them, order them about, and wall them
// in.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <map>
#include <optional>

#include "viewer/tools/areas.h"
#include "viewer/tools/controls.h"
#include "viewer/tools/edit_controls.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/solid_drag.h"
#include "viewer/tools/tool.h"
#include "viewer/tools/unit_overlay.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class UnitsTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.units = true}; }
  void Leave() override {
    brush_.Cancel();
    boxes_.Cancel();
    box_corner_.reset();
  }
  MapCopy* map() override { return editor().working_copy(); }
  bool animating() const override { return model().lively(); }

  std::string Hints() const override {
    static constexpr std::array kActions = {"Click: place units", "Drag: select; with Shift, add",
                                            "Drag: draw a wall; with Shift, clear"};
    return std::string(kActions[mode_]) +
           " · Right-click: order there · M: next mode · Space: pause";
  }

  void DrawPanel() override {
    static constexpr std::array kModes = {"Place", "Select", "Walls"};
    if (session().connection().connected() && !session().connection().past_release_1()) {
      return Warning("This server is too old to move units.");
    }
    if (map() == nullptr) return;
    DrawMethod(*map());
    if (MouseModes(kModes, mode_)) Leave();
    if (mode_ == kPlace) DrawRecruits();
    if (mode_ == kWalls) {
      TargetControls(editor());
      HistoryControls(editor());
    } else {
      ScratchNote(editor());
    }
    DrawRoster();
    DrawClock();
    DrawAnswer();
  }

  void DrawOnMap(Canvas& canvas) override {
    DrawAndTakeMouse(canvas);
    if (mode_ == kWalls) brush_.TakeMouse(canvas, editor(), "#", 1);
  }

  void DrawOnMesh(MeshCanvas& canvas) override {
    DrawAndTakeMouse(canvas);
    if (mode_ != kWalls) return;
    if (!ImGui::GetIO().KeyShift) {
      boxes_.TakeMouse(canvas, editor(), SolidDrag::Kind::kBox);
    } else if (canvas.pressed()) {
      RemoveObstacle(canvas, editor());
    }
  }

 private:
  using Method = UnitsModel::Method;
  enum Mode { kPlace, kSelect, kWalls };

  UnitsModel& model() const { return session().map().units; }
  Editor& editor() const { return session().map().editor; }

  void DrawMethod(const MapCopy& map) {
    static constexpr std::array kMethods = {"Squad", "Plan", "Crowd"};
    static constexpr std::array kMeanings = {
        "Each tick, one step on cells for every unit, with no collision.",
        "Whole routes on cells, planned again when an order or the map changes.",
        "Discs that move freely. Each tick the server gives each a velocity."};
    int method = static_cast<int>(model().method());
    Label("Move as (S P C)");
    ImGui::BeginDisabled(map.mesh() != nullptr);
    Segments(kMethods, method);
    ImGui::EndDisabled();
    for (int i = 0; i < std::ssize(kMethods) && map.mesh() == nullptr; ++i) {
      if (Shortcut(kMethods[i][0])) method = i;
    }
    if (method != static_cast<int>(model().method()))
      model().SetMethod(static_cast<Method>(method), map);
    Paragraph(kMeanings[method]);
    if (map.mesh() != nullptr) Paragraph("Squads and plans need a grid.");
  }

  void DrawRecruits() {
    constexpr ImGuiSliderFlags kFlags = ImGuiSliderFlags_AlwaysClamp;
    const auto slider = [](const char* id, double& value, double least, double most,
                           const char* format) {
      ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &least, &most, format, kFlags);
    };
    Heading("Each click places");
    Label("Units");
    ImGui::SliderInt("##count", &recruits_.count, 1, 500, "%d",
                     kFlags | ImGuiSliderFlags_Logarithmic);
    if (model().method() == Method::kCrowd) {
      Label("Radius");
      slider("##radius", recruits_.radius, 0.1, 4, "%.2f");
    } else {
      Label("Size");
      ImGui::SliderInt("##size", &recruits_.size, 1, 4, "%d", kFlags);
    }
    Label("Speed", "A second. A squad makes at most 5 steps, and a plan always 5.");
    slider("##speed", recruits_.speed, 0, 10, recruits_.speed == 0 ? "%.1f: fixed" : "%.1f");
    Label("Priority", "In a squad or a crowd, a unit gives way to higher ones.");
    ImGui::SliderInt("##priority", &recruits_.priority, 0, 9, "%d", kFlags);
  }

  void DrawRoster() {
    const bool any = !model().units().empty();
    Heading(fmt::format("{} units, {} selected", FormatCount(model().units().size()),
                        FormatCount(model().selected())));
    if (Button("Select all", any) || Shortcut('A'))
      model().Select([](const Unit& /*unit*/) { return true; });
    ImGui::SameLine();
    if (Button("Halt", any) || Shortcut('X')) model().Halt();
    ImGui::SameLine();
    if (Button("Remove", any) || Shortcut(kDeleteKey)) model().Remove();
    Paragraph(any ? "Right-click the map to send the selected units there, or all if none is."
                  : "Click the map to place some.",
              kSky);
    if (model().units().size() == UnitsModel::kMaxUnits)
      Warning("That is the most that the viewer plays.");
    std::map<v1::UnitReason, int> faults;
    for (const Unit& unit : model().units()) ++faults[unit.fault];
    faults.erase(v1::UNIT_REASON_UNSPECIFIED);
    for (const auto& [reason, count] : faults) {
      Warning(fmt::format("{} failed: {}", count, InWords(wayline::NameOf(reason))));
    }
  }

  void DrawClock() {
    Heading("Time");
    if (AccentButton(model().paused ? "Play###play" : "Pause###play", true, Scaled(58)) ||
        Shortcut(' ')) {
      model().paused = !model().paused;
    }
    ImGui::SameLine(0, Scaled(2));
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::SliderFloat("##pace", &model().pace, 0.1F, 10, "%.1f× as fast",
                       ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    if (model().method() != Method::kPlan) return;
    int tick = model().tick();
    const int ticks = model().routes().ticks();
    Label("Tick", "The arrow keys step. A new order plans from the tick shown.");
    const std::string text = fmt::format("%d of {}", ticks);
    if (ImGui::SliderInt("##tick", &tick, 0, ticks, text.c_str())) model().Seek(tick);
    if (Shortcut(kLeftKey, /*repeat=*/true)) model().Seek(tick - 1);
    if (Shortcut(kRightKey, /*repeat=*/true)) model().Seek(tick + 1);
    Label("Budget", "How long the server improves each plan.");
    ImGui::SliderInt("##budget", &model().budget_ms, 10, 5'000, "%d ms",
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
  }

  void DrawAnswer() {
    const v1::Result* result = model().result();
    if (result == nullptr) return Paragraph(model().busy() ? "Asking..." : "");
    Heading(model().method() == Method::kPlan ? "The plan" : "The last tick");
    FactTable("answer", ResultFacts(*result));
    Warning(ExplainOutcome(*result));
  }

  void DrawAndTakeMouse(Surface& surface) {
    if (!session().connection().past_release_1()) return;
    if (mode_ == kPlace && surface.pressed())
      model().Place(recruits_, *surface.ground(), surface.copy());
    if (mode_ == kSelect) TakeSelection(surface);
    if (surface.right_clicked() && surface.ground())
      model().Order(*surface.ground(), surface.copy());

    const std::span<const Unit> units = model().units();
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (!units[i].selected) continue;
      DrawBarePath(surface, model().routes().Ahead(i, model().tick()), WithAlpha(kBlue, 0.35),
                   1.5F);
    }
    DrawUnitGoals(surface, units);
    if (const Unit* unit = DrawUnits(surface, units, {.glide = model().glide()})) {
      surface.readout = DescribeUnit(*unit);
    }
    if (model().selected() > 0) surface.Key(Glyph::kDot, kYellow, "selected");
  }

  // The box is on the screen, so it works from any side of a mesh.
  void TakeSelection(const Surface& surface) {
    const ImVec2 mouse = ImGui::GetMousePos();
    if (surface.clicked()) box_corner_ = mouse;
    if (!box_corner_) return;
    const ImVec2 least{std::min(mouse.x, box_corner_->x), std::min(mouse.y, box_corner_->y)};
    const ImVec2 most{std::max(mouse.x, box_corner_->x), std::max(mouse.y, box_corner_->y)};
    ImGui::GetWindowDrawList()->AddRectFilled(least, most, WithAlpha(kSky, 0.2));
    ImGui::GetWindowDrawList()->AddRect(least, most, kBlue);
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    box_corner_.reset();
    model().Select([&](const Unit& unit) {
      const Point at = Between(unit.from, unit.at, model().glide());
      const ImVec2 there = surface.ToScreen(at);
      const double reach = unit.radius * surface.pixels_per_cell();
      return (unit.selected && ImGui::GetIO().KeyShift) ||
             (surface.Shows(at) && there.x + reach >= least.x && there.x - reach <= most.x &&
              there.y + reach >= least.y && there.y - reach <= most.y);
    });
  }

  int mode_ = kPlace;
  Recruits recruits_;
  std::optional<ImVec2> box_corner_;
  BrushDrag brush_;
  SolidDrag boxes_;
};

}  // namespace

std::unique_ptr<Tool> MakeUnitsTool(Session& session) {
  return std::make_unique<UnitsTool>(session);
}

}  // namespace wayline::viewer
