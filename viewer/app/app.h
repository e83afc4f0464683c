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
                                          "Studies", "Play",  "Army"};

// Lays out the window and runs one session's tools in it. A Window must outlive it.
class App {
 public:
  App(Background& background, Client client, const std::string& map);

  // Updates the model and draws it. Call within Window::Frame.
  void Frame();

  Session& session() { return *session_; }
  // Of the open map.
  Camera& camera() { return camera_; }
  // By its position in kToolNames.
  void ChooseTool(int tool);
  void ShowGrid(bool shown) { grid_ = shown; }

  bool animating() const { return animating_; }
  // The last frame showed everything that has been asked for.
  bool loaded() const { return loaded_; }
  // Why there is no map to show, if that is known.
  absl::Status Problem() const;
  std::string Title() const;

 private:
  Tool& tool() const { return *tools_[active_]; }
  Camera& ShownCamera() { return tool().own_camera() != nullptr ? *tool().own_camera() : camera_; }
  void StartSession(Client client, const std::string& map);
  void Obey(const TopBar::Requests& requests);
  void DrawPanel();
  // Returns whether there was a map.
  bool DrawMap();
  void DrawBanner();

  Background& background_;
  TopBar top_bar_;
  absl::Status address_status_;

  std::unique_ptr<Session> session_;
  std::vector<std::unique_ptr<Tool>> tools_;
  int active_ = 0;

  Canvas canvas_;
  Camera camera_;
  bool grid_ = false;
  bool animating_ = false;
  bool loaded_ = false;
};

}  // namespace wayline::viewer
