#include "viewer/app/app.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/app/floor_picker.h"
#include "viewer/app/help.h"
#include "viewer/app/status_bar.h"
#include "viewer/tools/link_overlay.h"
#include "viewer/ui/grid_overlay.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
App::App(Background& background, Client client, const std::string& map)
    : background_(background), top_bar_(client.options().address) {
  StartSession(std::move(client), map);
}

void App::StartSession(Client client, const std::string& map) {
  tools_.clear();
  session_ = std::make_unique<Session>(background_, std::move(client), map);
  for (const auto make : {MakeQueryTool, MakeWatchTool, MakeSeekersTool, MakeEditTool,
                          MakeStudiesTool, MakePlayTool, MakeArmyTool}) {
    tools_.push_back(make(*session_));
  }
}

void App::ChooseTool(int tool) {
  if (tool != active_) tools_[active_]->Leave();
  active_ = tool;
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
  tool().Update();
  const bool was_loading = tool().loading();

  // One pixel of the backdrop shows between the regions, as a rule.
  BeginRegion("panel", {screen.x - panel, top + 1}, {panel, middle - 2});
  DrawPanel();
  ImGui::End();

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  BeginRegion("canvas", {0, top}, {screen.x - panel, middle}, ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  const bool has_map = DrawMap();
  DrawBanner();
  ImGui::End();

  BeginRegion("status", {0, top + middle}, {screen.x, bottom});
  DrawStatusBar(has_map ? &canvas_ : nullptr, tool().Hints());
  ImGui::End();

  const bool drawing = has_map && (canvas_.loading() || ShownCamera().moving());
  animating_ = drawing || tool().animating() || ImGui::IsAnyMouseDown();
  loaded_ = has_map && !drawing && !was_loading && session_->connection().connected();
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
  if (const MapCopy* map = tool().map()) DrawFloorPicker(map->data().floors(), ShownCamera().floor);
  ImGui::BeginChild(kToolNames[active_]);
  tool().DrawPanel();
  ImGui::EndChild();
  ChooseTool(chosen);
}

bool App::DrawMap() {
  MapCopy* map = tool().map();
  if (map == nullptr) return false;
  canvas_.Begin(*map, ShownCamera());
  tool().DrawOnMap(canvas_);
  if (grid_) DrawGrid(canvas_);
  DrawLinks(canvas_);
  return true;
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
