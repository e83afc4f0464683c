// Studies: the chase, steer and tour experiments, live.

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <array>
#include <cfloat>

#include "viewer/tools/controls.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class StudiesTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.study = true}; }
  MapCopy* map() override {
    return study().map() != nullptr || Is(Kind::kSteer) ? study().map() : Tool::map();
  }
  Camera* own_camera() override { return Is(Kind::kSteer) ? &arena_camera_ : nullptr; }
  absl::Status problem() const override { return study().status(); }
  bool animating() const override { return study().running; }
  bool loading() const override { return study().loading(); }
  std::string Hints() const override { return "Space: run or pause · R: start again"; }

  void DrawPanel() override {
    static constexpr std::array kKinds = {"Chase", "Steer", "Tour"};
    Label("Study");
    int kind = static_cast<int>(study().settings.kind);
    if (Segments(kKinds, kind)) {
      study().settings.kind = static_cast<Kind>(kind);
      study().running = false;
    }
    DrawSettings();
    DrawTransport();
    Warning(study().status());
    if (const StudyFrame* frame = study().frame()) DrawRunners(*frame);
  }

  void DrawOnMap(Canvas& canvas) override {
    const StudyFrame* frame = study().frame();
    if (frame == nullptr) return;
    if (const SeekerView* seeker = study().seeker(); seeker != nullptr && show_memory_) {
      DrawSeeker(canvas, *seeker, {.trail = false});
    }
    DrawScenery(canvas, *frame);
    const int count = static_cast<int>(frame->runners.size());
    for (int i = 0; i < count; ++i) {
      const StudyFrame::Runner& runner = frame->runners[i];
      canvas.Line(runner.route, kSeriesColors[i],
                  Is(Kind::kTour) ? 1.5F : 2 + 1.5F * (count - 1 - i));
      canvas.Key(Glyph::kLine, kSeriesColors[i], runner.name);
    }
    if (const std::vector<Point>& plan = frame->runners[study().selected].plan; plan.size() > 1) {
      canvas.Line(plan, kInk, 1.5F);
    }
    if (!Is(Kind::kSteer)) canvas.Key(Glyph::kLine, kInk, "current plan");
    for (int i = 0; i < count; ++i) DrawRunner(canvas, frame->runners[i], kSeriesColors[i]);
    if (count > 1) {
      const StudyFrame::Runner& runner = frame->runners[study().selected];
      canvas.Tag(runner.body.center, runner.name);
    }
  }

 private:
  using Kind = StudySettings::Kind;

  StudyModel& study() const { return session().map().study; }
  bool Is(Kind kind) const { return study().settings.kind == kind; }

  void DrawSettings() {
    StudySettings& settings = study().settings;
    const bool recent = session().connection().past_release_1();
    if (Is(Kind::kChase)) {
      Paragraph("Each seeker chases a patrolling target on this map, replanning twice a second.");
      for (int i = 0; i < std::ssize(settings.chasers); ++i) {
        ImGui::PushID(i);
        Label(fmt::format("Seeker {}", i + 1));
        AlgorithmCombo("##chaser", session().connection(), settings.chasers[i], nullptr,
                       recent ? "intercept" : nullptr);
        ImGui::PopID();
      }
      if (recent) {
        Label("Lead",
              "auto, aco and pso aim ahead of the target, by the way that it has been going.");
        ImGui::Checkbox("##lead", &settings.lead);
        Label("Colony",
              "aco shares the pheromone of the colony of this name, which outlasts the chase.");
        NameInput("##colony", "none", settings.colony);
      }
    } else if (Is(Kind::kSteer)) {
      Paragraph("A car visits its goals by potential-field steering, among moving obstacles.");
      static constexpr std::array kArenas = {"traps", "dining"};
      Label("Arena");
      int arena = settings.arena == kArenas[0] ? 0 : 1;
      if (Segments(kArenas, arena)) settings.arena = kArenas[arena];
    } else {
      Paragraph("Pac-Man goes to the nearest coin on this map until none is left.");
      Label("Algorithm");
      AlgorithmCombo("##tourer", session().connection(), settings.tour_algorithm);
      Label("Coin symbols");
      ImGui::InputText("##coins", &settings.coins);
      return;
    }
    Label("Seed");
    if (ImGui::InputInt("##seed", &settings.seed)) settings.seed = std::max(settings.seed, 0);
  }

  void DrawTransport() {
    const StudyFrame* frame = study().frame();
    const bool over = !study().status().ok() || (frame != nullptr && frame->done);
    ImGui::Spacing();
    if (AccentButton(study().running ? "Pause###run" : "Run###run", true, Scaled(62)) ||
        Shortcut(' ')) {
      if (over) study().Restart();
      study().running = !study().running;
    }
    ImGui::SameLine();
    if (Button("Start again") || Shortcut('R')) study().Restart();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::SliderFloat("##speed", &study().speed, 0.1F, 20, "speed %.1f×",
                       ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
  }

  void DrawRunners(const StudyFrame& frame) {
    Heading(fmt::format("After {:.1f} s of game time", frame.seconds));
    if (!ImGui::BeginTable("runners", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) return;
    ImGui::TableSetupColumn("Algorithm");
    ImGui::TableSetupColumn("State", ImGuiTableColumnFlags_WidthFixed, Scaled(86));
    ImGui::TableSetupColumn("Distance", ImGuiTableColumnFlags_WidthFixed, Scaled(64));
    HeaderRow(2);
    for (int i = 0; i < std::ssize(frame.runners); ++i) {
      ImGui::TableNextColumn();
      if (BeginChoice(i, frame.runners.size() > 1 && i == study().selected)) study().selected = i;
      Swatch(kSeriesColors[i]);
      Text(frame.runners[i].name);
      ImGui::TableNextColumn();
      Text(frame.runners[i].state);
      ImGui::TableNextColumn();
      RightAligned(fmt::format("{:.0f}", frame.runners[i].distance));
    }
    ImGui::EndTable();
    FactTable("runner", frame.runners[study().selected].facts);
    if (Is(Kind::kTour)) return;
    ImGui::Checkbox("Show what the server remembers for it", &show_memory_);
    Tooltip("Pheromones, particles or virtual obstacles, by its algorithm.");
  }

  void DrawScenery(Canvas& canvas, const StudyFrame& frame) const {
    for (const Cell cell : frame.explored) canvas.Fill({cell.x, cell.y}, kClosedColor);
    if (Is(Kind::kTour)) canvas.Key(Glyph::kCell, kClosedColor, "explored");
    if (!frame.patrol.empty()) {
      canvas.Line(frame.patrol, kGrey, 1.5F);
      canvas.Key(Glyph::kLine, kGrey, "patrol");
    }
    for (const Point pickup : frame.pickups) {
      if (Is(Kind::kTour)) {
        canvas.Shape(Glyph::kDot, pickup, 0.17, kOrange);
        canvas.Key(Glyph::kDot, kOrange, "coin");
      } else {
        canvas.Marker(Glyph::kDiamond, pickup, kYellow, 4);
        canvas.Key(Glyph::kDiamond, kYellow, "goal to visit");
      }
    }
    for (const StudyFrame::Circle& fixture : frame.fixtures) {
      canvas.Shape(Glyph::kDot, fixture.center, fixture.radius, kGrey);
      canvas.Key(Glyph::kDot, kGrey, "fixed obstacle");
    }
    for (const StudyFrame::Circle& mover : frame.movers) {
      canvas.Shape(Glyph::kDisc, mover.center, mover.radius, kSky);
      canvas.Key(Glyph::kDisc, kSky, "moving obstacle");
    }
  }

  static void DrawRunner(Canvas& canvas, const StudyFrame::Runner& runner, Rgba color) {
    canvas.Marker(Glyph::kSquare, runner.target, kGreen, 5);
    canvas.Key(Glyph::kSquare, kGreen, "target");
    const Point at = runner.body.center;
    if (runner.heading) {
      canvas.Arrow(at, {at.x + 2 * runner.heading->x, at.y + 2 * runner.heading->y}, kInk, 1.8F);
      canvas.Key(Glyph::kArrow, kInk, "advised heading");
    }
    if (runner.body.radius > 0) {
      canvas.Shape(Glyph::kDisc, at, runner.body.radius, color);
    } else {
      canvas.Marker(Glyph::kDisc, at, color, 6);
    }
  }

  Camera arena_camera_;
  bool show_memory_ = true;
};

}  // namespace

std::unique_ptr<Tool> MakeStudiesTool(Session& session) {
  return std::make_unique<StudiesTool>(session);
}

}  // namespace wayline::viewer
