#include "viewer/tools/tool.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

class GridOnlyTool : public Tool {
 public:
  using Tool::Tool;

  std::string Hints() const override { return "This tool needs a grid"; }

  void DrawPanel() override {
    Warning("This tool works on cells, and " + session().map().live.name() + " is a mesh.");
    Paragraph("Query, Watch, Edit and Units work on meshes.");
  }
};

}  // namespace

std::unique_ptr<Tool> MakeGridOnlyTool(Session& session) {
  return std::make_unique<GridOnlyTool>(session);
}

}  // namespace wayline::viewer
