#pragma once

#include <memory>
#include <string>

#include "viewer/model/session.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/mesh_canvas.h"

namespace wayline::viewer {

// One tab of the side panel, and what it does on the map. Only the active tool is called.
class Tool {
 public:
  explicit Tool(Session& session) : session_(session) {}
  virtual ~Tool() = default;

  virtual Interests interests() const { return {}; }
  // Before each frame.
  virtual void Update() {}
  // Another tool takes over.
  virtual void Leave() {}

  // The map to show, or null if there is none yet.
  virtual MapCopy* map() { return session_.map().live.copy(); }
  // For a tool that shows a map of its own; null otherwise.
  virtual Camera* own_camera() { return nullptr; }
  // Why that map is missing, if it is.
  virtual absl::Status problem() const { return absl::OkStatus(); }

  virtual void DrawPanel() = 0;
  // These also take the mouse. The one for the map's kind is called, if there is a map.
  virtual void DrawOnMap(Canvas& /*canvas*/) {}
  virtual void DrawOnMesh(MeshCanvas& /*canvas*/) {}
  // What the mouse and the keys do, in a line.
  virtual std::string Hints() const = 0;

  // Frames should follow one another without waiting for input.
  virtual bool animating() const { return false; }
  // It waits for something that it will show.
  virtual bool loading() const { return false; }

 protected:
  Session& session() const { return session_; }

 private:
  Session& session_;
};

std::unique_ptr<Tool> MakeQueryTool(Session& session);
std::unique_ptr<Tool> MakeWatchTool(Session& session);
std::unique_ptr<Tool> MakeSeekersTool(Session& session);
std::unique_ptr<Tool> MakeEditTool(Session& session);
std::unique_ptr<Tool> MakeStudiesTool(Session& session);
std::unique_ptr<Tool> MakePlayTool(Session& session);
std::unique_ptr<Tool> MakeArmyTool(Session& session);
std::unique_ptr<Tool> MakeUnitsTool(Session& session);

std::unique_ptr<Tool> MakeMeshQueryTool(Session& session);
std::unique_ptr<Tool> MakeMeshEditTool(Session& session);
// Stands in on a mesh for a tool that needs a grid, and says so.
std::unique_ptr<Tool> MakeGridOnlyTool(Session& session);

}  // namespace wayline::viewer
