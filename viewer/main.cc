#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "client/common/connection_flags.h"
#include "client/common/flags.h"
#include "client/common/positions.h"
#include "viewer/app/app.h"
#include "viewer/ui/window.h"

namespace wayline::viewer {
namespace {

// Set by SIGINT and SIGTERM, so that scratch maps and seekers are removed then too.
std::atomic<bool> interrupted = false;

struct Flags {
  ClientOptions connection = ClientOptions::FromEnvironment();
  WindowOptions window;
  std::string map;
  std::vector<Cell> path;
  std::vector<std::string> algorithms;
  std::string tool = "query";
  std::string seeker;
  std::optional<int> floor;
  bool grid = false;
  bool flow_field = false;
  std::optional<std::string> screenshot;
};

std::vector<std::string> ToolWords() {
  std::vector<std::string> words;
  words.reserve(kToolNames.size());
  for (const char* name : kToolNames) words.push_back(absl::AsciiStrToLower(name));
  return words;
}

absl::Status CheckFlags(const Flags& flags) {
  if (flags.algorithms.size() > kSeriesColors.size()) {
    return cli::UsageError(
        fmt::format("--algorithm: at most {} can be compared at once", kSeriesColors.size()));
  }
  if (flags.flow_field && flags.path.empty()) {
    return cli::UsageError("--flow-field needs a goal: give --path too");
  }
  if (flags.screenshot && !absl::AsciiStrToLower(*flags.screenshot).ends_with(".png")) {
    return cli::UsageError("--screenshot: the file's name must end in .png");
  }
  return absl::OkStatus();
}

void ApplyFlags(const Flags& flags, App& app) {
  OpenMap& map = app.session().map();
  QueryForm& form = map.query.form;
  if (!flags.path.empty()) {
    form.start = flags.path.front();
    form.goals = {flags.path.back()};
  }
  if (!flags.algorithms.empty()) form.contenders.clear();
  for (const std::string& algorithm : flags.algorithms) form.contenders.push_back({algorithm});
  form.show_flow_field = flags.flow_field;
  form.show_search = !flags.flow_field;
  map.watch.filter.seeker = flags.seeker;
  map.seekers.Choose(flags.seeker);
  const std::vector<std::string> tools = ToolWords();
  app.ChooseTool(std::find(tools.begin(), tools.end(), flags.tool) - tools.begin());
  app.ShowGrid(flags.grid);
  app.camera().floor = flags.floor.value_or(flags.path.empty() ? 0 : flags.path.front().floor);
}

// A failed query is still drawn, but a script should hear of it.
absl::Status QueryStatus(const QueryModel& query) {
  absl::Status status = query.flow().status();
  for (int i = 0; i < std::ssize(query.form.contenders); ++i) {
    if (const v1::Result* result = query.ResultOf(i)) status.Update(StatusOf(*result));
  }
  return status;
}

absl::Status TakeScreenshot(Window& window, App& app, const Flags& flags) {
  constexpr int kSettlingFrames = 3;  // For Dear ImGui to size its tables.
  for (int settled = 0; settled < kSettlingFrames; settled = app.loaded() ? settled + 1 : 0) {
    window.Wait(app.loaded() || app.animating());
    if (window.closed() || interrupted)
      return absl::CancelledError("stopped before the screenshot");
    window.Frame([&] { app.Frame(); });
    if (absl::Status problem = app.Problem(); !problem.ok()) return problem;
  }
  absl::Status status = window.SavePng(*flags.screenshot);
  if (const MapCopy* map = app.session().map().live.copy(); map != nullptr && flags.floor) {
    status.Update(cli::CheckFloor(map->info(), *flags.floor));
  }
  status.Update(QueryStatus(app.session().map().query));
  return status;
}

absl::Status Run(const Flags& flags) {
  if (absl::Status status = CheckFlags(flags); !status.ok()) return status;
  absl::StatusOr<Client> client = Client::Connect(flags.connection);
  if (!client.ok()) return client.status();
  const auto opened = Window::Open(flags.window);
  if (!opened.ok()) return opened.status();
  Window& window = **opened;

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  Background background(Window::Wake);
  absl::Status status;
  {
    App app(background, *std::move(client), flags.map);
    ApplyFlags(flags, app);
    if (flags.screenshot) status = TakeScreenshot(window, app, flags);
    while (!flags.screenshot && !window.closed() && !interrupted) {
      window.Wait(app.animating());
      window.Frame([&] { app.Frame(); });
      window.SetTitle(app.Title());
    }
    window.Hide();
  }
  // Scratch maps are being removed. A hung server is not waited for: their leases will run out.
  if (!background.WaitFor(std::chrono::seconds(4))) {
    if (!status.ok()) fmt::print(stderr, "wayline-viewer: {}\n", std::string{status.message()});
    std::_Exit(status.ok() ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  return status;
}

}  // namespace
}  // namespace wayline::viewer

int main(int argc, char** argv) {
  namespace viewer = wayline::viewer;
  viewer::Flags flags;
  wayline::cli::Command root("wayline-viewer",
                             "See a Wayline server's maps, paths and seekers, live.");
  root.Add("MAP", &flags.map, "The map to open; by default the server's first");
  root.Add("--path START GOAL", &flags.path,
           "Show the path between two cells, each X,Y or X,Y@FLOOR");
  root.Add("--algorithm NAME", &flags.algorithms, "For the path; give several to compare them");
  root.Add("--flow-field", &flags.flow_field, "Show the flow field to the goal");
  root.Add("--tool NAME", &flags.tool, "The tab to open").Choices(viewer::ToolWords());
  root.Add("--seeker ID", &flags.seeker, "The seeker that the Watch and Seekers tabs follow");
  root.Add("--floor N", &flags.floor, "The floor to show; by default that of the path's start");
  root.Add("--grid", &flags.grid, "Show the grid and its coordinates");
  root.Add("--screenshot FILE.png", &flags.screenshot,
           "Draw until all is loaded, save the window and exit");
  root.Section("Window");
  root.Add("--width PIXELS", &flags.window.width, "At scale 1").Range(480, 8192);
  root.Add("--height PIXELS", &flags.window.height, "At scale 1").Range(360, 8192);
  root.Add("--scale FACTOR", &flags.window.scale, "Of text and controls; by default the screen's")
      .Range(0.5, 4);
  wayline::cli::AddConnectionFlags(root, &flags.connection);
  root.Note("In the window, F1 lists the mouse actions and keys.");
  root.Example("wayline-viewer dungeon --path 4,2 66,33 --algorithm astar --algorithm jps");
  root.Example("wayline-viewer dungeon --server game-7:7450 --tool watch --seeker orc-12");
  root.Example("xvfb-run -a wayline-viewer dungeon --path 4,2 66,33 --screenshot path.png");
  root.OnRun([&] { return viewer::Run(flags); });
  return root.Main(argc, argv, WAYLINE_VERSION);
}
