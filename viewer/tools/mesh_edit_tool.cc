// Edit, on a mesh: place and remove boxes, cylinders and links, and see the paths follow.

#include <array>

#include "viewer/tools/edit_controls.h"
#include "viewer/tools/link_placer.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/solid_drag.h"
#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class MeshEditTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.query = true}; }
  void Leave() override {
    solids_.Cancel();
    links_.Cancel();
  }
  MapCopy* map() override { return editor().working_copy(); }
  bool loading() const override { return editor().busy() || query().busy(); }

  std::string Hints() const override {
    static constexpr std::array kActions = {"Drag: place a box", "Drag: place a cylinder",
                                            "Click twice: place a link"};
    return std::string(kActions[mode_]) + " · Right-click: remove one · Ctrl+Z: undo";
  }

  void DrawPanel() override {
    static constexpr std::array kModes = {"Boxes", "Cylinders", "Links"};
    TargetControls(editor());
    if (MouseModes(kModes, mode_)) Leave();
    if (mode_ == kLinks) {
      links_.DrawPanel(/*on_mesh=*/true);
    } else {
      Heading("The next obstacle");
      Label("Height", "It removes the ground of every storey that it reaches.");
      ImGui::SliderFloat("##height", &solids_.height, 0.1F, 1000, "%.1f",
                         ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    }
    HistoryControls(editor());
    FollowingPaths(query());
  }

  void DrawOnMesh(MeshCanvas& canvas) override {
    DrawExplanation(canvas, query().explainer());
    DrawQuery(canvas, query());
    if (mode_ == kLinks) return links_.TakeMouse(canvas, editor());
    solids_.TakeMouse(canvas, editor(),
                      mode_ == kBoxes ? SolidDrag::Kind::kBox : SolidDrag::Kind::kCylinder);
    if (canvas.right_clicked()) RemoveObstacle(canvas, editor());
  }

 private:
  enum Mode { kBoxes, kCylinders, kLinks };

  Editor& editor() const { return session().map().editor; }
  QueryModel& query() const { return session().map().query; }

  int mode_ = kBoxes;
  SolidDrag solids_;
  LinkPlacer links_;
};

}  // namespace

std::unique_ptr<Tool> MakeMeshEditTool(Session& session) {
  return std::make_unique<MeshEditTool>(session);
}

}  // namespace wayline::viewer
