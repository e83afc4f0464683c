// Runs the viewer's Watch tab for measure.py. It prints "ready" once all is loaded. Then it prints
// a line of JSON at the end, or if headless, "watching" at the first query.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

#include "client/common/connection_flags.h"
#include "viewer/app/app.h"
#include "viewer/ui/window.h"

namespace wayline::viewer {
namespace {

struct DriverFlags {
  ClientOptions connection = ClientOptions::FromEnvironment();
  std::string map;
  double seconds = 10;
  bool headless = false;
};

double Seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Say(const char* word) {
  std::puts(word);
  std::fflush(stdout);
}

// The viewer's calls and streams without its drawing, which would take the server's cores.
absl::Status WatchHeadless(const Client& client, const DriverFlags& flags) {
  Background background;
  Session session(background, client, flags.map);
  const auto frame = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    session.Update(Seconds(), {.traffic = true});
  };
  while (session.map().live.copy() == nullptr || !session.map().watch.listening()) {
    if (!session.map().live.status().ok()) return session.map().live.status();
    frame();
  }
  Say("ready");
  const double end = Seconds() + flags.seconds;
  while (Seconds() < end && session.map().watch.log().entries().empty()) frame();
  if (Seconds() < end) Say("watching");
  while (Seconds() < end) frame();
  return absl::OkStatus();
}

// Pans and zooms all the time, between the whole map and 16 times that.
absl::Status MeasureFrames(const Client& client, const DriverFlags& flags) {
  constexpr int kWatchTool = 1;
  const auto opened = Window::Open({});
  if (!opened.ok()) return opened.status();
  Window& window = **opened;
  Background background(Window::Wake);
  App app(background, client, flags.map);
  app.ChooseTool(kWatchTool);
  while (!app.loaded()) {
    window.Wait(app.animating());
    window.Frame([&] { app.Frame(); });
    if (absl::Status problem = app.Problem(); !problem.ok()) return problem;
  }
  Say("ready");

  std::vector<double> frames;
  const double began = Seconds();
  const auto zoom = [&](double time) { return std::pow(4, 1 - std::cos(time - began)); };
  double last = began;
  while (last - began < flags.seconds) {
    window.Wait(/*animating=*/true);
    window.Frame([&] { app.Frame(); });
    const double now = Seconds();
    app.camera().Zoom(zoom(now) / zoom(last), {440, 350});
    app.camera().Pan({200 * (now - last) * std::cos(2 * (now - began)), 0});
    frames.push_back(now - std::exchange(last, now));
  }
  std::sort(frames.begin(), frames.end());
  fmt::print("{{\"fps\":{},\"p99_ms\":{},\"watched\":{}}}\n", frames.size() / (last - began),
             1000 * frames[frames.size() * 99 / 100], app.session().map().watch.log().matched());
  return absl::OkStatus();
}

}  // namespace
}  // namespace wayline::viewer

int main(int argc, char** argv) {
  wayline::viewer::DriverFlags flags;
  wayline::cli::Command root("viewer_driver", "Run the viewer's Watch tab for a measurement.");
  root.Add("MAP", &flags.map, "A map on the server").Required();
  root.Add("--seconds S", &flags.seconds, "How long").Range(0.1, 600);
  root.Add("--headless", &flags.headless, "Watch without a window");
  wayline::cli::AddConnectionFlags(root, &flags.connection);
  root.OnRun([&] {
    const auto client = wayline::Client::Connect(flags.connection);
    if (!client.ok()) return client.status();
    return flags.headless ? wayline::viewer::WatchHeadless(*client, flags)
                          : wayline::viewer::MeasureFrames(*client, flags);
  });
  return root.Main(argc, argv, "");
}
