// Query: place a start and goals, compare algorithms, and step through a search.

#include <array>
#include <optional>

#include "viewer/tools/areas.h"
#include "viewer/tools/controls.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/query_controls.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class QueryTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.query = true}; }
  void Update() override { query().trace().Advance(ImGui::GetIO().DeltaTime); }
  void Leave() override { drag_.Cancel(); }
  MapCopy* map() override { return session().map().editor.working_copy(); }
  bool animating() const override { return query().trace().playing(); }
  bool loading() const override { return query().busy(); }

  std::string Hints() const override {
    if (draws_danger_) return "Drag: add a danger zone · Right-click: remove one · M: markers";
    if (!query().form.start) return "Click: place the start";
    return "Click: goal · Shift-click: add a goal · Drag: move · Right-click: remove";
  }

  void DrawPanel() override {
    QueryForm& form = query().form;
    ScratchNote(session().map().editor);
    const MapCopy* copy = map();
    EndpointControls(form, copy != nullptr ? copy->data().floors() : 1);
    const bool recent = session().connection().past_release_1();
    if (recent) {
      DrawInterception();
      DrawMouseMode();
    }
    DrawComparison();
    DrawSearch();
    DrawSelected();
    ImGui::Spacing();
    if (Section("Unit profile") && copy != nullptr) {
      ProfileControls(form, *copy);
    }
    if (recent && Section("Added costs") && copy != nullptr)
      AddedCostControls(form, copy->info().layout());
    if (Section("Options")) {
      OptionControls(form, SelectedAlgorithm());
      if (recent) SeekerControls(form);
    }
  }

  void DrawOnMap(Canvas& canvas) override {
    if (!draws_danger_) TakeMouse(canvas);
    query().flow().SetView(canvas.visible());
    // Two layers of colour would muddy each other, so a search takes the place of the costs.
    const FlowField* field = query().flow().field();
    if (query().trace().at_end() && query().explainer().explanation() != nullptr) {
      DrawExplanation(canvas, query().explainer(), session().obstacles());
    } else {
      DrawTrace(canvas, query().trace());
    }
    if (field != nullptr) DrawFlowField(canvas, *field, /*shaded=*/query().trace().size() == 0);
    DrawQuery(canvas, query(), /*paths=*/query().trace().at_end());
    if (draws_danger_) EditDanger(canvas, drag_, danger_cost_, query().form.danger);
  }

 private:
  static constexpr int kStart = -1;  // In place of a goal's index.

  QueryModel& query() const { return session().map().query; }
  Contender& selected() const { return query().form.contenders[query().form.selected]; }
  const v1::Algorithm* SelectedAlgorithm() const {
    return session().connection().FindAlgorithm(selected().algorithm);
  }

  void DrawInterception() {
    InterceptControls(query().form);
    Warning(query().route_problem());
    const v1::Result* result = query().ResultOf(query().form.selected);
    if (result == nullptr || !result->path().has_meet_cell()) return;
    Label("They meet", "The unit walks a cost of 1 a second.");
    Text(DescribeMeeting(result->path()));
  }

  void DrawMouseMode() {
    static constexpr std::array kModes = {"Markers", "Danger zones"};
    Label("Mouse (M)", "Danger raises costs for this viewer's queries alone.");
    int mode = draws_danger_ ? 1 : 0;
    Segments(kModes, mode);
    draws_danger_ = (mode == 1) != Shortcut('M');
    if (!draws_danger_) return drag_.Cancel();
    Label("The next adds");
    ImGui::SetNextItemWidth(-Scaled(84));
    CostSlider("##danger", danger_cost_, 10'000, "nothing");
    ImGui::SameLine();
    if (Button("Clear all", !query().form.danger.empty())) query().form.danger.clear();
  }

  void DrawComparison() {
    QueryForm& form = query().form;
    Heading("Algorithms");
    ComparisonTable(query());
    if (form.contenders.size() < kSeriesColors.size()) {
      std::string added;
      ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
      if (AlgorithmCombo("##add", session().connection(), added, "Compare with another...") &&
          !added.empty()) {
        form.selected = static_cast<int>(form.contenders.size());
        form.contenders.push_back({added});
      }
    }
    WhyNoPath(query());
  }

  void DrawSelected() {
    const QueryForm& form = query().form;
    Heading(form.contenders.size() > 1 ? "Selected row" : "Settings");
    Label("Algorithm");
    if (AlgorithmCombo("##algorithm", session().connection(), selected().algorithm)) {
      selected().params.clear();
    }
    if (const v1::Algorithm* algorithm = SelectedAlgorithm()) {
      ParameterControls(*algorithm, selected());
      Paragraph(algorithm->summary());
      Label("Guarantee");
      Paragraph(algorithm->guarantee(), kTextColor);
    }
    if (const v1::Result* result = query().ResultOf(form.selected)) {
      const std::string& method = result->path().algorithm();
      if (!method.empty() && method != selected().algorithm) {
        Label("Answered by");
        Text(method);
      }
    }
  }

  void DrawSearch() {
    QueryForm& form = query().form;
    Heading("Show");
    ImGui::Checkbox("Open and closed cells", &form.show_search);
    ImGui::SameLine(0, Scaled(20));
    if (ImGui::Checkbox("Flow field", &form.show_flow_field) && form.show_flow_field) {
      form.show_search = false;
    }
    Tooltip("The first step from every cell toward the nearest goal.");
    Warning(query().flow().status());
    if (!form.show_search) return;
    if (SelectedAlgorithm() != nullptr && !session().connection().CanTrace(selected().algorithm)) {
      Paragraph(selected().algorithm + " does not record its search.");
    } else {
      TraceControls(query().trace());
    }
  }

  std::optional<int> MarkerUnderMouse(const Canvas& canvas) const {
    const QueryForm& form = query().form;
    for (int goal = 0; goal < std::ssize(form.goals); ++goal) {
      const int size = form.goal_range() > 0 ? 1 : form.unit_size;
      if (canvas.IsMouseNear(canvas.grid().CenterOf(form.goals[goal], size))) return goal;
    }
    if (form.start && canvas.IsMouseNear(canvas.grid().CenterOf(*form.start, form.unit_size)))
      return kStart;
    return std::nullopt;
  }

  // Places the marker that a click on the bare map means, and returns which that is.
  int PlaceMarker(Cell cell) {
    QueryForm& form = query().form;
    if (!form.start || ImGui::GetIO().KeyCtrl) {
      form.start = cell;
      return kStart;
    }
    if (form.goals.empty() || ImGui::GetIO().KeyShift) form.goals.emplace_back();
    form.goals.back() = cell;
    return static_cast<int>(form.goals.size()) - 1;
  }

  void TakeMouse(const Canvas& canvas) {
    QueryForm& form = query().form;
    const std::optional<int> under = MarkerUnderMouse(canvas);
    if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_.reset();
    const Cell mouse = canvas.nearest();
    if (canvas.pressed()) {
      dragged_ = under ? *under : PlaceMarker(mouse);
      const Cell marker = *dragged_ == kStart ? form.start.value_or(mouse) : form.goals[*dragged_];
      grip_ = {marker.x - mouse.x, marker.y - mouse.y};
    } else if (dragged_ == kStart) {
      form.start = {mouse.x + grip_.x, mouse.y + grip_.y, mouse.floor};
    } else if (dragged_ && *dragged_ < std::ssize(form.goals)) {
      form.goals[*dragged_] = {mouse.x + grip_.x, mouse.y + grip_.y, mouse.floor};
    } else if (canvas.right_clicked() && under) {
      if (*under == kStart) {
        form.start.reset();
      } else {
        form.goals.erase(form.goals.begin() + *under);
      }
    }
  }

  bool draws_danger_ = false;
  double danger_cost_ = 5;
  AreaDrag drag_;
  std::optional<int> dragged_;
  Cell grip_;  // From the mouse to the dragged marker.
};

}  // namespace

std::unique_ptr<Tool> MakeQueryTool(Session& session) {
  return std::make_unique<QueryTool>(session);
}

}  // namespace wayline::viewer
