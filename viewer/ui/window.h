#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "viewer/ui/input_queue.h"

struct GLFWwindow;

namespace wayline::viewer {

struct WindowOptions {
  // In pixels at scale 1. The window is smaller if the screen is.
  int width = 1280;
  int height = 800;
  double scale = 0;  // 0 takes the screen's.
};

// The window, its OpenGL context and Dear ImGui. One at a time, on the main thread.
class Window {
 public:
  static absl::StatusOr<std::unique_ptr<Window>> Open(const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Makes Wait return. From any thread, while a window is open.
  static void Wake();
  // Sleeps until the next frame is due: at once if `animating`, otherwise on input or Wake, and at
  // least twice a second. Never more than 60 frames a second.
  void Wait(bool animating);
  bool closed() const;

  // `draw` calls Dear ImGui.
  void Frame(const std::function<void()>& draw);
  // Saves the last frame.
  absl::Status SavePng(const std::filesystem::path& path);

  void SetTitle(const std::string& title);
  void Hide();

 private:
  Window(GLFWwindow* window, double scale);

  static void Push(GLFWwindow* window, InputEvent event);
  void ListenForInput();
  void FeedInput();
  void FollowScale();
  void Paint();

  GLFWwindow* window_;
  std::string title_;
  double fixed_scale_;
  float applied_scale_ = 0;

  InputQueue input_;
  std::array<float, 2> mouse_;
  std::array<bool, 3> buttons_{};
  double frame_began_ = 0;
  // Dear ImGui takes a few frames to show all that follows from an input.
  int frames_owed_ = 0;
};

}  // namespace wayline::viewer
