#include "viewer/ui/window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <chrono>
#include <thread>
#include <vector>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {
namespace {

constexpr int kSettlingFrames = 3;

absl::Status GlfwFailure(const std::string& what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  absl::Status status = absl::UnavailableError(
      what + " (" + (cause != nullptr ? cause : "no cause given") +
      "); the viewer needs a display with OpenGL 3, or xvfb-run for a screenshot without one");
  glfwTerminate();
  return status;
}

// GLFW names keys by their place on a US keyboard, and shortcuts go by the letter on the key.
int KeyByLetter(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  const bool letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
  return letter ? name[0] - 'a' + GLFW_KEY_A : key;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Window>> Window::Open(const WindowOptions& options) {
  if (glfwInit() == GLFW_FALSE) return GlfwFailure("cannot open the display");
  float scale = options.scale > 0 ? options.scale : 1;
  int room_width = 0;
  int room_height = 0;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    if (options.scale == 0) glfwGetMonitorContentScale(monitor, &scale, nullptr);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_width, &room_height);
  }
  const auto fit = [&](int wanted, int room) {
    const int scaled = static_cast<int>(wanted * scale);
    return room > 0 ? std::min(scaled, room) : scaled;
  };
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "wayline-viewer");
  GLFWwindow* window =
      glfwCreateWindow(fit(options.width, room_width), fit(options.height, room_height), "Wayline",
                       nullptr, nullptr);
  if (window == nullptr) return GlfwFailure("cannot open a window");
  return std::unique_ptr<Window>(new Window(window, options.scale));
}

Window::Window(GLFWwindow* window, double scale)
    : window_(window), fixed_scale_(scale), mouse_{-FLT_MAX, -FLT_MAX} {
  glfwSetWindowSizeLimits(window_, 480, 360, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_, /*install_callbacks=*/false);
  ImGui_ImplOpenGL3_Init("#version 130");
  ListenForInput();
  frames_owed_ = kSettlingFrames;
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
  glfwTerminate();
}

void Window::Push(GLFWwindow* window, InputEvent event) {
  static_cast<Window*>(glfwGetWindowUserPointer(window))->input_.Push(event);
}

void Window::ListenForInput() {
  using Kind = InputEvent::Kind;
  glfwSetWindowUserPointer(window_, this);
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    Push(window, {.x = static_cast<float>(x), .y = static_cast<float>(y)});
  });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
    if (entered == GLFW_FALSE) Push(window, {.x = -FLT_MAX, .y = -FLT_MAX});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
    Push(window, {.kind = Kind::kScroll, .x = static_cast<float>(x), .y = static_cast<float>(y)});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*mods*/) {
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
      Push(window, {Kind::kButton, button, action == GLFW_PRESS});
    }
  });
  glfwSetKeyCallback(window_,
                     [](GLFWwindow* window, int key, int scancode, int action, int /*mods*/) {
                       if (key == GLFW_KEY_UNKNOWN || action == GLFW_REPEAT) return;
                       Push(window, {Kind::kKey, KeyByLetter(key, scancode), action == GLFW_PRESS});
                     });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    Push(window, {Kind::kCharacter, static_cast<int>(character)});
  });
}

void Window::FeedInput() {
  ImGuiIO& io = ImGui::GetIO();
  for (const InputEvent& event : input_.TakeFrame()) {
    frames_owed_ = kSettlingFrames;
    switch (event.kind) {
      case InputEvent::Kind::kMove:
        mouse_ = {event.x, event.y};
        break;
      case InputEvent::Kind::kScroll:
        io.MouseWheelH += event.x;
        io.MouseWheel += event.y;
        break;
      case InputEvent::Kind::kButton:
        buttons_[event.code] = event.down;
        break;
      case InputEvent::Kind::kKey:
        io.KeysDown[event.code] = event.down;
        break;
      case InputEvent::Kind::kCharacter:
        io.AddInputCharacter(event.code);
        break;
    }
  }
  io.MousePos = {mouse_[0], mouse_[1]};
  std::copy(buttons_.begin(), buttons_.end(), io.MouseDown);
  io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
  io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
  io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
  // Tab shows the grid, except between text fields.
  io.KeyMap[ImGuiKey_Tab] = io.WantTextInput ? GLFW_KEY_TAB : -1;
}

void Window::FollowScale() {
  auto scale = static_cast<float>(fixed_scale_);
  if (scale == 0) glfwGetWindowContentScale(window_, &scale, nullptr);
  if (scale == applied_scale_) return;
  applied_scale_ = scale;
  ApplyTheme(scale);
  ImGui_ImplOpenGL3_DestroyDeviceObjects();  // The next frame makes them again, with the new fonts.
}

void Window::Wake() { glfwPostEmptyEvent(); }

void Window::Wait(bool animating) {
  constexpr double kFrameSeconds = 1.0 / 60;
  constexpr double kIdleSeconds = 0.5;
  const bool hidden = glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
  const bool due = (animating && !hidden) || frames_owed_ > 0 || !input_.empty();
  if (!due) glfwWaitEventsTimeout(kIdleSeconds);
  std::this_thread::sleep_for(
      std::chrono::duration<double>(frame_began_ + kFrameSeconds - glfwGetTime()));
  glfwPollEvents();
}

bool Window::closed() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

void Window::Frame(const std::function<void()>& draw) {
  frame_began_ = glfwGetTime();
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  FollowScale();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  FeedInput();
  ImGui::NewFrame();
  draw();
  ImGui::Render();
  Paint();
  glfwSwapBuffers(window_);
}

void Window::Paint() {
  const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(kBackdropColor);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

absl::Status Window::SavePng(const std::filesystem::path& path) {
  Paint();  // A swap leaves the back buffer undefined.
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  static_assert(sizeof(maps::Color) == 3);
  std::vector<maps::Color> pixels(static_cast<std::size_t>(width) * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  for (int row = 0; row < height; ++row) {
    glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, &pixels[row * width]);
  }
  const absl::StatusOr<std::string> png = maps::EncodePng(width, height, pixels);
  return png.ok() ? maps::WriteWholeFile(path, *png) : png.status();
}

void Window::SetTitle(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::Hide() { glfwHideWindow(window_); }

}  // namespace wayline::viewer
