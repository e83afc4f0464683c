#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "client/common/connection_flags.h"
#include "client/common/flags.h"
#include "client/common/points.h"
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
  std::vector<std::string> path;
  std::vector<std::string> algorithms;
  std::string tool = "query";
  std::string seeker;
  std::optional<int> floor;
  bool orbit = false;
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

bool HasMeshPath(const Flags& flags) {
  return !flags.path.empty() && cli::LooksLikeMeshPoint(flags.path.front());
}

absl::StatusOr<QueryForm> FormOf(const Flags& flags) {
  QueryForm form;
  if (HasMeshPath(flags)) {
    const auto ends = cli::ParseMeshPoints(flags.path);
    if (!ends.ok()) return ends.status();
    form.mesh_start = ToPoint(ends->front());
    form.mesh_goals = {ToPoint(ends->back())};
  } else if (!flags.path.empty()) {
    const auto ends = cli::Positions().ParseAll(flags.path);
    if (!ends.ok()) return ends.status();
    form.start = ends->front();
    form.goals = {ends->back()};
  }
  if (!flags.algorithms.empty()) form.contenders.clear();
  for (const std::string& algorithm : flags.algorithms) form.contenders.push_back({algorithm});
  form.show_flow_field = flags.flow_field;
  form.show_search = !flags.flow_field;
  return form;
}

void ApplyFlags(const Flags& flags, const QueryForm& form, App& app) {
  OpenMap& map = app.session().map();
  map.query.form = form;
  map.watch.filter.seeker = flags.seeker;
  map.seekers.Choose(flags.seeker);
  const std::vector<std::string> tools = ToolWords();
  app.ChooseTool(std::find(tools.begin(), tools.end(), flags.tool) - tools.begin());
  app.ShowGrid(flags.grid);
  app.camera().floor = flags.floor.value_or(form.start.value_or(Cell{}).floor);
  app.mesh_view().orbiting = flags.orbit;
  app.mesh_view().storey = flags.floor;
}

// What can be told only once the map has arrived.
absl::Status CheckFlagsSuit(const Flags& flags, const MapCopy& map) {
  const std::string& name = map.info().name();
  if (map.mesh() == nullptr) {
    if (HasMeshPath(flags)) return cli::UsageError("--path: " + name + " is a grid, so give X,Y");
    if (flags.orbit) return cli::UsageError("--orbit is for a mesh, and " + name + " is a grid");
    return cli::CheckFloor(map.info(), flags.floor.value_or(0));
  }
  if (!flags.path.empty() && !HasMeshPath(flags)) {
    return cli::UsageError("--path: " + name + " is a mesh, so give X,Y,Z");
  }
  if (flags.flow_field)
    return cli::UsageError("--flow-field is for a grid, and " + name + " is a mesh");
  if (const int storey = flags.floor.value_or(0); storey < 0 || storey >= map.scene()->storeys()) {
    return cli::UsageError(
        fmt::format("--floor: {} has storeys 0 to {}", name, map.scene()->storeys() - 1));
  }
  return absl::OkStatus();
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
  if (const MapCopy* map = app.session().map().live.copy())
    status.Update(CheckFlagsSuit(flags, *map));
  status.Update(QueryStatus(app.session().map().query));
  return status;
}

absl::Status Interact(Window& window, App& app, const Flags& flags) {
  for (bool checked = false; !window.closed() && !interrupted;) {
    window.Wait(app.animating());
    window.Frame([&] { app.Frame(); });
    window.SetTitle(app.Title());
    const MapCopy* map = app.session().map().live.copy();
    if (map == nullptr || std::exchange(checked, true)) continue;
    if (absl::Status status = CheckFlagsSuit(flags, *map); !status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status Run(const Flags& flags) {
  if (absl::Status status = CheckFlags(flags); !status.ok()) return status;
  const absl::StatusOr<QueryForm> form = FormOf(flags);
  if (!form.ok()) return cli::UsageError("--path: " + std::string{form.status().message()});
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
    ApplyFlags(flags, *form, app);
    status = flags.screenshot ? TakeScreenshot(window, app, flags) : Interact(window, app, flags);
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
           "Show the path between two positions: X,Y or X,Y@FLOOR, or on a mesh X,Y,Z");
  root.Add("--algorithm NAME", &flags.algorithms, "For the path; give several to compare them");
  root.Add("--flow-field", &flags.flow_field, "Show the flow field to the goal");
  root.Add("--tool NAME", &flags.tool, "The tab to open").Choices(viewer::ToolWords());
  root.Add("--seeker ID", &flags.seeker, "The seeker that the Watch and Seekers tabs follow");
  root.Add("--floor N", &flags.floor,
           "The floor or storey to show; by default the start's floor, or all storeys");
  root.Add("--orbit", &flags.orbit, "Show a mesh from the side, not from above");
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
  root.Example("wayline-viewer storeys --orbit --tool units");
  root.Example("xvfb-run -a wayline-viewer dungeon --path 4,2 66,33 --screenshot path.png");
  root.OnRun([&] { return viewer::Run(flags); });
  return root.Main(argc, argv, WAYLINE_VERSION);
}
