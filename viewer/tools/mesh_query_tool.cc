// Query, on a mesh: place a start and goals, and see the path or why there is none.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "viewer/tools/controls.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/query_controls.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

void PointInput(const char* label, Point& point) {
  std::array<double, 3> xyz = {point.x, point.height, point.y};
  ImGui::PushID(&point);
  Label(label);
  if (ImGui::InputScalarN("##point", ImGuiDataType_Double, xyz.data(), 3, nullptr, nullptr,
                          "%.2f")) {
    point = ToPoint(Vector3{xyz[0], xyz[1], xyz[2]});
  }
  ImGui::PopID();
}

class MeshQueryTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.query = true}; }
  MapCopy* map() override { return session().map().editor.working_copy(); }
  bool loading() const override { return query().busy(); }

  std::string Hints() const override {
    if (!form().mesh_start) return "Click: place the start";
    return "Click: goal · Shift-click: add a goal · Drag: move · Right-click: remove";
  }

  void DrawPanel() override {
    ScratchNote(session().map().editor);
    DrawEnds();
    Heading("Algorithms");
    ComparisonTable(query());
    if (Button("Compare with no index", form().contenders.size() == 1)) {
      form().contenders.push_back({"polyanya"});
    }
    WhyNoPath(query());
    if (const v1::Result* result = query().ResultOf(form().selected);
        result != nullptr && result->has_path()) {
      Heading("Answer");
      FactTable("answer", ResultFacts(*result));
    }
    ImGui::Spacing();
    if (Section("Unit profile") && map() != nullptr) ProfileControls(form(), *map());
    if (Section("Options")) DrawOptions();
    Paragraph("Traces, flow fields, danger zones and interception need a grid.");
  }

  void DrawOnMesh(MeshCanvas& canvas) override {
    TakeMouse(canvas);
    DrawExplanation(canvas, query().explainer());
    DrawQuery(canvas, query());
  }

 private:
  static constexpr int kStart = -1;  // In place of a goal's index.

  QueryModel& query() const { return session().map().query; }
  QueryForm& form() const { return query().form; }

  void DrawEnds() {
    constexpr std::size_t kMaxListedGoals = 4;
    std::vector<Point>& goals = form().mesh_goals;
    if (form().mesh_start) PointInput("Start", *form().mesh_start);
    for (std::size_t i = 0; i < std::min(goals.size(), kMaxListedGoals); ++i)
      PointInput("Goal", goals[i]);
    if (goals.size() > kMaxListedGoals)
      Paragraph(fmt::format("and {} more", goals.size() - kMaxListedGoals));
    if (!form().complete()) {
      return Paragraph(form().mesh_start ? "Now click the ground to place the goal."
                                         : "Click the ground to place the start.",
                       kSky);
    }
    Label("");
    if (Button("Reverse", goals.size() == 1)) std::swap(*form().mesh_start, goals.front());
    ImGui::SameLine();
    if (!Button("Clear")) return;
    form().mesh_start.reset();
    goals.clear();
  }

  void DrawOptions() {
    Label("Range", "The unit arrives within this distance of a goal.");
    ImGui::SliderFloat("##range", &form().range, 0, 100, "%.1f", ImGuiSliderFlags_AlwaysClamp);
    Label("Max cost", "A dearer path is no path.");
    CostSlider("##max", form().max_cost, 1e6, "no limit");
    ImGui::Checkbox("Partial path if no goal can be reached", &form().partial);
  }

  std::optional<int> MarkerUnderMouse(const MeshCanvas& canvas) const {
    for (int goal = 0; goal < std::ssize(form().mesh_goals); ++goal) {
      if (canvas.IsMouseNear(form().mesh_goals[goal], 0)) return goal;
    }
    if (form().mesh_start && canvas.IsMouseNear(*form().mesh_start, 0)) return kStart;
    return std::nullopt;
  }

  // The marker that a click on bare ground places.
  int NextMarker() {
    std::vector<Point>& goals = form().mesh_goals;
    if (!form().mesh_start || ImGui::GetIO().KeyCtrl) return kStart;
    if (goals.empty() || ImGui::GetIO().KeyShift) goals.emplace_back();
    return static_cast<int>(goals.size()) - 1;
  }

  void TakeMouse(const MeshCanvas& canvas) {
    std::vector<Point>& goals = form().mesh_goals;
    const std::optional<int> under = MarkerUnderMouse(canvas);
    if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_.reset();
    if (canvas.pressed()) dragged_ = under ? *under : NextMarker();
    if (dragged_ && canvas.ground()) {
      if (*dragged_ == kStart) {
        form().mesh_start = canvas.ground();
      } else if (*dragged_ < std::ssize(goals)) {
        goals[*dragged_] = *canvas.ground();
      }
    } else if (canvas.right_clicked() && under == kStart) {
      form().mesh_start.reset();
    } else if (canvas.right_clicked() && under) {
      goals.erase(goals.begin() + *under);
    }
  }

  std::optional<int> dragged_;
};

}  // namespace

std::unique_ptr<Tool> MakeMeshQueryTool(Session& session) {
  return std::make_unique<MeshQueryTool>(session);
}

}  // namespace wayline::viewer
