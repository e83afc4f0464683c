#include "viewer/app/app.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/app/floor_picker.h"
#include "viewer/app/help.h"
#include "viewer/app/status_bar.h"
#include "viewer/tools/link_overlay.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/ui/grid_overlay.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
App::App(Background& background, Client client, const std::string& map)
    : background_(background), top_bar_(client.options().address) {
  StartSession(std::move(client), map);
}

void App::StartSession(Client client, const std::string& map) {
  tabs_.clear();
  session_ = std::make_unique<Session>(background_, std::move(client), map);
  const auto add = [&](auto on_grid, auto on_mesh) {
    tabs_.push_back({on_grid(*session_), on_mesh(*session_)});
  };
  add(MakeQueryTool, MakeMeshQueryTool);
  add(MakeWatchTool, MakeWatchTool);
  add(MakeSeekersTool, MakeGridOnlyTool);
  add(MakeEditTool, MakeMeshEditTool);
  add(MakeStudiesTool, MakeGridOnlyTool);
  add(MakePlayTool, MakePlayTool);
  add(MakeArmyTool, MakeGridOnlyTool);
  add(MakeUnitsTool, MakeUnitsTool);
}

void App::ChooseTool(int tab) {
  if (tab != active_) tool().Leave();
  active_ = tab;
}

void App::Frame() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImGuiStyle& style = ImGui::GetStyle();
  const float top = ImGui::GetFrameHeight() + 2 * style.WindowPadding.y;
  const float bottom = 2 * ImGui::GetFontSize() + style.ItemSpacing.y + 2 * style.WindowPadding.y;
  const float panel = std::round(std::min(Scaled(392), screen.x * 0.56F));
  const float middle = screen.y - top - bottom;

  BeginRegion("top", {0, 0}, {screen.x, top});
  const TopBar::Requests requests =
      top_bar_.Draw(session_->connection(), session_->map().live.name(), grid_);
  DrawHelp(requests.help);
  ImGui::End();
  Obey(requests);

  session_->Update(ImGui::GetTime(), tool().interests());
  const MapCopy* live = session_->map().live.copy();
  on_mesh_ = live != nullptr && live->mesh() != nullptr;
  tool().Update();
  const bool was_loading = tool().loading();

  // One pixel of the backdrop shows between the regions, as a rule.
  BeginRegion("panel", {screen.x - panel, top + 1}, {panel, middle - 2});
  DrawPanel();
  ImGui::End();

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  BeginRegion("canvas", {0, top}, {screen.x - panel, middle}, ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  const Surface* surface = DrawMap();
  DrawBanner();
  ImGui::End();

  BeginRegion("status", {0, top + middle}, {screen.x, bottom});
  DrawStatusBar(surface, tool().Hints());
  ImGui::End();

  const bool drawing = surface != nullptr && (surface->loading() || ShownCamera().moving());
  const bool listing = surface == &canvas_ && session_->obstacles().busy();
  animating_ = drawing || tool().animating() || ImGui::IsAnyMouseDown();
  loaded_ = surface != nullptr && !drawing && !listing && !was_loading &&
            session_->connection().connected();
}

void App::Obey(const TopBar::Requests& requests) {
  if (requests.address) {
    ClientOptions options = session_->connection().client().options();
    const bool same = options.address == *requests.address;
    options.address = *requests.address;
    absl::StatusOr<Client> client =
        same ? session_->connection().client() : Client::Connect(options);
    address_status_ = client.status();
    if (client.ok() && !same) StartSession(*std::move(client), "");
  }
  if (requests.map) {
    session_->Open(*requests.map);
    camera_.Fit();
    camera_.floor = 0;
    mesh_view_.storey.reset();
  }
  if (requests.fit) ShownCamera().Fit();
  if (requests.toggle_grid) grid_ = !grid_;
  for (int i = 0; i < std::ssize(kToolNames); ++i) {
    if (Shortcut('1' + i)) ChooseTool(i);
  }
}

void App::DrawPanel() {
  int chosen = active_;
  Segments(kToolNames, chosen);
  ImGui::Spacing();
  if (const MapCopy* map = tool().map(); map != nullptr && map->scene()) {
    DrawMeshViewPicker(map->scene()->storeys(), mesh_view_);
  } else if (map != nullptr) {
    DrawFloorPicker(map->data().floors(), ShownCamera().floor);
  }
  ImGui::BeginChild(kToolNames[active_]);
  tool().DrawPanel();
  ImGui::EndChild();
  ChooseTool(chosen);
}

const Surface* App::DrawMap() {
  MapCopy* map = tool().map();
  if (map == nullptr) return nullptr;
  if (map->mesh() != nullptr) {
    mesh_canvas_.Begin(*map, camera_, mesh_view_);
    if (grid_) mesh_canvas_.DrawAxes();
    DrawObstacles(mesh_canvas_);
    tool().DrawOnMesh(mesh_canvas_);
    DrawLinks(mesh_canvas_);
    NameObstacles(mesh_canvas_);
    mesh_canvas_.End();
    return &mesh_canvas_;
  }
  ObstacleList& obstacles = session_->obstacles();
  obstacles.Update(map->info());
  canvas_.Begin(*map, ShownCamera());
  DrawObstacles(canvas_, obstacles);
  tool().DrawOnMap(canvas_);
  if (grid_) DrawGrid(canvas_);
  DrawLinks(canvas_);
  NameObstacles(canvas_, obstacles);
  return &canvas_;
}

void App::DrawBanner() {
  const Connection& connection = session_->connection();
  const bool has_map = tool().map() != nullptr;
  const float height = has_map ? 0 : 0.45F;
  const absl::Status problem = Problem();
  const std::string detail(problem.message());
  if (!address_status_.ok()) {
    Notice("Cannot use that address", std::string{address_status_.message()}, kWarningColor,
           height);
  } else if (connection.state() == Connection::State::kAway) {
    Notice("The server is away. Reconnecting...", detail, kWarningColor, height);
  } else if (connection.state() == Connection::State::kRefused) {
    Notice("The server refuses this viewer", detail, kWarningColor, height);
  } else if (!has_map && !problem.ok()) {
    Notice("No map to show", detail, kWarningColor, height);
  } else if (!has_map) {
    Notice(connection.connected() ? "Loading the map..." : "Connecting...", "", kMutedColor,
           height);
  }
}

absl::Status App::Problem() const {
  const Connection& connection = session_->connection();
  if (!connection.problem().empty()) return absl::UnavailableError(connection.problem());
  const LiveMap& live = session_->map().live;
  if (!connection.connected() || tool().map() != nullptr) return absl::OkStatus();
  if (tool().own_camera() != nullptr) return tool().problem();
  if (live.name().empty()) {
    return absl::NotFoundError(
        connection.maps().empty()
            ? "the server has no maps; add one with: wayline map put NAME FILE"
            : "the server has no durable map to open by default; choose one");
  }
  return live.status();
}

std::string App::Title() const {
  const Connection& connection = session_->connection();
  const std::string& map = session_->map().live.name();
  return fmt::format("{}{} ({}) - Wayline", map.empty() ? "" : map + " on ",
                     connection.client().options().address, NameOf(connection.state()));
}

}  // namespace wayline::viewer
