// Play: the arcade game, with each character's state.

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <array>
#include <chrono>
#include <cmath>
#include <numbers>

#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

constexpr std::array kGhostColors = {kVermilion, kSky, kPurple, kGreen, kBlue};

std::string StatesOf(const studies::Character& character) {
  return fmt::format("{}", fmt::join(character.machine.ActiveStates(), ", "));
}

Point FacingOf(const studies::Pose& pose) {
  const Cell step = studies::Neighbour({}, pose.heading.value_or(studies::Direction::kRight));
  return {1.0 * step.x, 1.0 * step.y};
}

void DrawPacMan(const Canvas& canvas, const studies::Pose& pose) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const ImVec2 center = canvas.ToScreen(CenterOf(pose.cell));
  const float radius = 0.44F * canvas.pixels_per_cell();
  const float facing = std::atan2(FacingOf(pose).y, FacingOf(pose).x);
  const float mouth = (pose.cell.x + pose.cell.y) % 2 == 0 ? 0.7F : 0.3F;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto wedge = [&](float from, float to) {
    draw.PathLineTo(center);
    draw.PathArcTo(center, radius, facing + from, facing + to, 16);
  };
  // Only convex shapes can be filled, so he is two that overlap.
  for (const float from : {mouth, kPi - mouth}) {
    wedge(from, from + kPi);
    draw.PathFillConvex(kYellow);
  }
  wedge(mouth, 2 * kPi - mouth);
  draw.PathStroke(kInk, ImDrawFlags_Closed, Scaled(1.3F));
}

void DrawGhost(const Canvas& canvas, const studies::Pose& pose, Rgba color) {
  const ImVec2 center = canvas.ToScreen(CenterOf(pose.cell));
  const float radius = 0.42F * canvas.pixels_per_cell();
  const ImVec2 least{center.x - radius, center.y - radius};
  const ImVec2 most{center.x + radius, center.y + radius};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(least, most, color, radius, ImDrawFlags_RoundCornersTop);
  draw.AddRect(least, most, kInk, radius, ImDrawFlags_RoundCornersTop, Scaled(1.3F));
  const Point look = FacingOf(pose);
  for (const float side : {-0.4F, 0.4F}) {
    const ImVec2 eye{center.x + side * radius, center.y - 0.15F * radius};
    draw.AddCircleFilled(eye, 0.3F * radius, kWhite);
    draw.AddCircleFilled(ImVec2(eye.x + 0.13 * radius * look.x, eye.y + 0.13 * radius * look.y),
                         0.15F * radius, kInk);
  }
}

class PlayTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.arcade = true}; }
  MapCopy* map() override { return arcade().map(); }
  Camera* own_camera() override { return &camera_; }
  absl::Status problem() const override { return arcade().status(); }
  bool animating() const override { return arcade().running; }
  bool loading() const override { return arcade().loading(); }

  std::string Hints() const override {
    return "I, J, K, L or the arrows: move · Space: pause · R: new game";
  }

  void Update() override {
    // In the order of studies::kDirections.
    constexpr std::array<std::array<int, 2>, 4> kKeys = {
        {{'I', kUpKey}, {'L', kRightKey}, {'K', kDownKey}, {'J', kLeftKey}}};
    constexpr double kHeldStepSeconds = 0.14;
    for (std::size_t i = 0; i < kKeys.size(); ++i) {
      for (const int key : kKeys[i]) {
        if (Shortcut(key)) {
          held_key_ = key;
        } else if (key != held_key_ || !ImGui::IsKeyDown(key) || ImGui::GetTime() < next_step_) {
          continue;
        }
        arcade().Press(studies::kDirections[i]);
        next_step_ = ImGui::GetTime() + kHeldStepSeconds;
      }
    }
    if (held_key_ != 0 && !ImGui::IsKeyDown(held_key_)) held_key_ = 0;
  }

  void DrawPanel() override {
    if (AccentButton(arcade().running ? "Pause###run" : "Play###run", true, Scaled(62)) ||
        Shortcut(' ')) {
      if (IsOver()) arcade().Restart();
      arcade().running = !arcade().running;
    }
    ImGui::SameLine();
    if (Button("New game") || Shortcut('R')) arcade().Restart();
    DrawSettings();
    Warning(arcade().status());
    if (const studies::World* world = arcade().world()) DrawGame(*world);
  }

  void DrawOnMap(Canvas& canvas) override {
    const studies::World* world = arcade().world();
    if (world == nullptr) return;
    for (const Cell apple : world->apples.Remaining()) {
      canvas.Shape(Glyph::kDot, CenterOf(apple), 0.15, kOrange);
    }
    DrawPacMan(canvas, world->pacman.pose);
    for (std::size_t i = 0; i < world->ghosts.size(); ++i) {
      DrawGhost(canvas, world->ghosts[i].pose, kGhostColors[i % kGhostColors.size()]);
    }
    if (show_states_) {
      for (const studies::Character& ghost : world->ghosts) {
        canvas.Tag(CenterOf(ghost.pose.cell), StatesOf(ghost));
      }
      canvas.Tag(CenterOf(world->pacman.pose.cell), StatesOf(world->pacman));
    }
    canvas.Key(Glyph::kDisc, kYellow, "Pac-Man");
    canvas.Key(Glyph::kDot, kOrange, "apple, 10 points");
    if (world->state != studies::GameState::kPlaying) {
      Notice(world->state == studies::GameState::kWon ? "You win" : "A ghost caught you",
             fmt::format("{} points. Press R for a new game.", world->score()), kSky, 0);
    }
  }

 private:
  ArcadeModel& arcade() const { return session().arcade(); }
  bool IsOver() const {
    const studies::World* world = arcade().world();
    return !arcade().status().ok() ||
           (world != nullptr && world->state != studies::GameState::kPlaying);
  }

  void DrawSettings() {
    ArcadeModel::Settings& settings = arcade().settings;
    Heading("Ghosts");
    Label("Number");
    ImGui::SliderInt("##ghosts", &settings.ghosts, 1, 8, "%d", ImGuiSliderFlags_AlwaysClamp);
    Label("Step every");
    ImGui::SliderFloat("##period", &arcade().ghost_period_seconds, 0.1F, 0.6F, "%.2f s",
                       ImGuiSliderFlags_AlwaysClamp);
    static constexpr std::array kCharts = {"ghost", "ambusher"};
    Label("Statechart");
    int chart = settings.ghost_chart == kCharts[0]   ? 0
                : settings.ghost_chart == kCharts[1] ? 1
                                                     : -1;
    if (Segments(kCharts, chart)) settings.ghost_chart = kCharts[chart];
    Label("Or your own", "A new game reads the file again.");
    if (ImGui::InputTextWithHint("##file", "FILE.scxml, then Enter", &chart_file_,
                                 ImGuiInputTextFlags_EnterReturnsTrue)) {
      settings.ghost_chart = chart_file_.empty() ? kCharts[0] : chart_file_;
    }
  }

  void DrawGame(const studies::World& world) {
    Heading(fmt::format("{} points", world.score()));
    const std::array facts = {
        Fact{"Apples left", fmt::format("{} of {}", world.apples.left(), world.apples.total())},
        Fact{"Time", fmt::format("{:.1f} s", std::chrono::duration<double>(world.time).count())}};
    FactTable("game", facts);
    if (ImGui::BeginTable("characters", 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
      ImGui::TableSetupColumn("Character", ImGuiTableColumnFlags_WidthFixed, Scaled(100));
      ImGui::TableSetupColumn("State");
      HeaderRow(2);
      const auto row = [](const std::string& name, Rgba color, const studies::Character& who) {
        ImGui::TableNextColumn();
        Swatch(color);
        Text(name);
        ImGui::TableNextColumn();
        Paragraph(StatesOf(who), kTextColor);
      };
      row("Pac-Man", kYellow, world.pacman);
      for (std::size_t i = 0; i < world.ghosts.size(); ++i) {
        row(fmt::format("Ghost {}", i + 1), kGhostColors[i % kGhostColors.size()], world.ghosts[i]);
      }
      ImGui::EndTable();
    }
    ImGui::Checkbox("Show states on the map", &show_states_);
    for (const std::string& warning : world.level->warnings) Warning(warning);
    if (!arcade().running && !IsOver()) Paragraph("Press I, J, K, L or an arrow to play.", kSky);
  }

  Camera camera_;
  std::string chart_file_;
  bool show_states_ = true;
  int held_key_ = 0;
  double next_step_ = 0;
};

}  // namespace

std::unique_ptr<Tool> MakePlayTool(Session& session) { return std::make_unique<PlayTool>(session); }

}  // namespace wayline::viewer
