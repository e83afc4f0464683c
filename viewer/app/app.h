#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "viewer/app/top_bar.h"
#include "viewer/model/session.h"
#include "viewer/tools/tool.h"

namespace wayline::viewer {

// In the order of their tabs.
inline constexpr std::array kToolNames = {"Query",   "Watch", "Seekers", "Edit",
                                          "Studies", "Play",  "Army",    "Units"};

// Lays out the window and runs one session's tools in it. A Window must outlive it.
class App {
 public:
  App(Background& background, Client client, const std::string& map);

  // Updates the model and draws it. Call within Window::Frame.
  void Frame();

  Session& session() { return *session_; }
  // Of the open map.
  Camera& camera() { return camera_; }
  MeshView& mesh_view() { return mesh_view_; }
  // By its position in kToolNames.
  void ChooseTool(int tab);
  void ShowGrid(bool shown) { grid_ = shown; }

  bool animating() const { return animating_; }
  // The last frame showed everything that has been asked for.
  bool loaded() const { return loaded_; }
  // Why there is no map to show, if that is known.
  absl::Status Problem() const;
  std::string Title() const;

 private:
  // A tab's tools for the two kinds of map.
  struct Tab {
    std::unique_ptr<Tool> on_grid;
    std::unique_ptr<Tool> on_mesh;
  };

  Tool& tool() const { return on_mesh_ ? *tabs_[active_].on_mesh : *tabs_[active_].on_grid; }
  Camera& ShownCamera() { return tool().own_camera() != nullptr ? *tool().own_camera() : camera_; }
  void StartSession(Client client, const std::string& map);
  void Obey(const TopBar::Requests& requests);
  void DrawPanel();
  // Returns what it drew on, or null if there is no map.
  const Surface* DrawMap();
  void DrawBanner();

  Background& background_;
  TopBar top_bar_;
  absl::Status address_status_;

  std::unique_ptr<Session> session_;
  std::vector<Tab> tabs_;
  int active_ = 0;
  bool on_mesh_ = false;

  Canvas canvas_;
  MeshCanvas mesh_canvas_{background_};
  Camera camera_;
  MeshView mesh_view_;
  bool grid_ = false;
  bool animating_ = false;
  bool loaded_ = false;
};

}  // namespace wayline::viewer
