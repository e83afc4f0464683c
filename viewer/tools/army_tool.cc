// Army: send many units to many goals, each to its nearest or by the cheapest assignment.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>

#include "viewer/tools/overlays.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class ArmyTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.army = true}; }
  void Leave() override { dragged_ = {}; }
  MapCopy* map() override { return session().map().editor.working_copy(); }
  bool loading() const override { return army().busy(); }

  std::string Hints() const override {
    return "Click: add a unit · Shift-click: add a goal · Drag: move · Right-click: remove";
  }

  void DrawPanel() override {
    static constexpr std::array kOrders = {"Nearest goal", "One goal each"};
    if (session().connection().connected() && !available()) {
      return Warning("This server is too old to answer for an army.");
    }
    ArmyForm& form = army().form;
    Label("Send to", "One goal each is the assignment of the least total cost (M).");
    int order = static_cast<int>(form.order);
    Segments(kOrders, order);
    form.order = static_cast<ArmyForm::Order>(Shortcut('M') ? 1 - order : order);
    DrawRoster("Units", form.units);
    DrawRoster("Goals", form.goals);
    Paragraph("They have the unit profile and the danger zones of the Query tab.");
    Warning(army().status());
    chosen_unit_.reset();
    if (const ArmyPlan* plan = army().plan()) {
      DrawTotals(*plan);
      DrawMatrix(*plan);
    } else if (form.units.empty() || form.goals.empty()) {
      Paragraph("Click the map to add units, and Shift-click to add goals.", kSky);
    }
  }

  void DrawOnMap(Canvas& canvas) override {
    constexpr std::size_t kMaxTags = 40;
    if (!available()) return;
    view_ = canvas.visible();
    TakeMouse(canvas);
    DrawDanger(canvas, session().map().query.form.danger);
    if (const ArmyPlan* plan = army().plan()) DrawMarches(canvas, *plan);
    const ArmyForm& form = army().form;
    for (const Cell unit : form.units) DrawStart(canvas, unit, unit_size());
    for (const Cell goal : form.goals) DrawGoal(canvas, goal, unit_size());
    if (form.units.size() + form.goals.size() > kMaxTags) return;
    for (int i = 0; i < std::ssize(form.units); ++i) {
      canvas.Tag(canvas.grid().CenterOf(form.units[i], unit_size()), UnitName(i));
    }
    for (int i = 0; i < std::ssize(form.goals); ++i) {
      canvas.Tag(canvas.grid().CenterOf(form.goals[i], unit_size()), GoalName(i));
    }
  }

 private:
  // A unit or a goal.
  struct Member {
    bool is_goal = false;
    std::size_t index = 0;
  };

  static std::string UnitName(int unit) { return fmt::format("U{}", unit + 1); }
  static std::string GoalName(int goal) { return fmt::format("G{}", goal + 1); }

  ArmyModel& army() const { return session().map().army; }
  bool available() const { return session().connection().past_release_1(); }
  int unit_size() const { return session().map().query.form.unit_size; }
  std::vector<Cell>& List(bool goals) const {
    return goals ? army().form.goals : army().form.units;
  }

  void DrawRoster(const char* title, std::vector<Cell>& cells) {
    constexpr int kScattered = 10;
    ImGui::PushID(title);
    Label(fmt::format("{}: {}", title, cells.size()));
    if (Button("Scatter 10 in view", map() != nullptr && cells.size() < ArmyForm::kMaxEach)) {
      Scatter(map()->data(), view_, kScattered, std::random_device()(), cells);
    }
    ImGui::SameLine();
    if (Button("Clear", !cells.empty())) cells.clear();
    ImGui::PopID();
  }

  static void DrawTotals(const ArmyPlan& plan) {
    const auto sent = std::ranges::count_if(
        plan.marches, [](const auto& march) { return march.goal.has_value(); });
    Heading("Plan");
    const std::array facts = {
        Fact{"With a goal", fmt::format("{} of {} units", sent, plan.marches.size())},
        Fact{"Total cost", FormatCost(plan.total_cost)},
        Fact{"Time", fmt::format("matrix {}, paths {}", FormatDuration(plan.matrix_ns),
                                 FormatDuration(plan.paths_ns))}};
    FactTable("totals", facts);
  }

  void DrawMatrix(const ArmyPlan& plan) {
    constexpr int kMaxColumns = 60;  // A table of Dear ImGui has up to 64.
    constexpr ImGuiTableFlags kFlags = ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollX |
                                       ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;
    const int goals = std::min<int>(plan.form.goals.size(), kMaxColumns);
    Heading(goals < std::ssize(plan.form.goals) ? fmt::format("Costs to the first {} goals", goals)
                                                : "Costs");
    if (!ImGui::BeginTable("matrix", goals + 1, kFlags,
                           {0, std::max(ImGui::GetContentRegionAvail().y, Scaled(140))}))
      return;
    ImGui::TableSetupScrollFreeze(1, 1);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, Scaled(38));
    for (int goal = 0; goal < goals; ++goal) {
      ImGui::TableSetupColumn(GoalName(goal).c_str(), ImGuiTableColumnFlags_WidthFixed, Scaled(54));
    }
    HeaderRow(1);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(plan.marches.size()));
    while (clipper.Step()) {
      for (int unit = clipper.DisplayStart; unit < clipper.DisplayEnd; ++unit)
        DrawRow(plan, unit, goals);
    }
    ImGui::EndTable();
  }

  void DrawRow(const ArmyPlan& plan, int unit, int goals) {
    ImGui::TableNextColumn();
    BeginChoice(unit, false);
    if (ImGui::IsItemHovered()) chosen_unit_ = unit;
    Text(UnitName(unit), kMutedColor);
    for (int goal = 0; goal < goals; ++goal) {
      ImGui::TableNextColumn();
      if (plan.marches[unit].goal == goal) ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, kBlue);
      const double cost = plan.Cost(unit, goal);
      RightAligned(std::isfinite(cost) ? FormatCost(cost) : "-");
    }
  }

  void DrawMarches(Canvas& canvas, const ArmyPlan& plan) const {
    for (const ArmyPlan::March& march : plan.marches) {
      DrawPath(canvas, PathShape::Of(canvas.grid(), march.path, unit_size()), kBlue, 2.5F);
    }
    canvas.Key(Glyph::kLine, kBlue, "path");
    if (!chosen_unit_) return;
    DrawPath(canvas, PathShape::Of(canvas.grid(), plan.marches[*chosen_unit_].path, unit_size()),
             kVermilion, 4);
  }

  std::optional<Member> MemberUnderMouse(const Canvas& canvas) const {
    for (const bool goals : {true, false}) {
      for (std::size_t i = 0; i < List(goals).size(); ++i) {
        if (canvas.IsMouseNear(canvas.grid().CenterOf(List(goals)[i], unit_size())))
          return Member{goals, i};
      }
    }
    return std::nullopt;
  }

  void TakeMouse(const Canvas& canvas) {
    const std::optional<Member> under = MemberUnderMouse(canvas);
    if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_.reset();
    const Cell mouse = canvas.nearest();
    const bool moved = std::exchange(last_mouse_, mouse) != mouse;
    if (canvas.pressed()) {
      dragged_ = under;
      std::vector<Cell>& list = List(ImGui::GetIO().KeyShift);
      if (!under && list.size() < ArmyForm::kMaxEach) list.push_back(mouse);
    } else if (dragged_ && moved && dragged_->index < List(dragged_->is_goal).size()) {
      List(dragged_->is_goal)[dragged_->index] = mouse;
    } else if (canvas.right_clicked() && under) {
      List(under->is_goal).erase(List(under->is_goal).begin() + under->index);
    }
  }

  Rect view_{0, 0, 0, 0};
  std::optional<Member> dragged_;
  Cell last_mouse_;
  std::optional<int> chosen_unit_;  // Whose row of this frame's matrix is under the mouse.
};

}  // namespace

std::unique_ptr<Tool> MakeArmyTool(Session& session) { return std::make_unique<ArmyTool>(session); }

}  // namespace wayline::viewer
