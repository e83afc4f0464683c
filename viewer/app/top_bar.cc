#include "viewer/app/top_bar.h"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>

#include "viewer/ui/glyph.h"
#include "viewer/ui/widgets.h"
#include "wayline/results.h"

namespace wayline::viewer {
namespace {

void DrawState(const Connection& connection, bool with_word) {
  const bool failed = !connection.problem().empty();
  const float side = ImGui::GetFrameHeight();
  ImGui::BeginGroup();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy({side * 0.7F, side});
  DrawGlyph(*ImGui::GetWindowDrawList(), failed ? Glyph::kDiamond : Glyph::kDisc,
            {corner.x + side * 0.35F, corner.y + side / 2}, Scaled(6.5F),
            connection.connected() ? kGreen
            : failed               ? kWarningColor
                                   : kGrey);
  if (with_word) {
    ImGui::SameLine(0, Scaled(4));
    ImGui::AlignTextToFramePadding();
    Text(NameOf(connection.state()), failed ? kWarningColor : kTextColor);
  }
  ImGui::EndGroup();
  const v1::GetStatusResponse& status = connection.status();
  Tooltip(!connection.connected()
              ? connection.problem()
              : fmt::format("Wayline {} on {}\n{} workers, {} seekers, {} in memory\n{} queries "
                            "answered",
                            status.version(), status.store(), status.workers(),
                            FormatCount(status.seekers()), FormatBytes(status.resident_bytes()),
                            FormatCount(status.queries_answered())));
}

std::string DescribeMap(const v1::MapInfo& map) {
  if (map.has_damage()) return "damaged";
  const v1::Layout& layout = map.layout();
  if (IsMesh(layout)) {
    return fmt::format("mesh of {} polygons, version {}{}", FormatCount(layout.mesh().polygons()),
                       map.version(), map.lifetime().ephemeral() ? ", ephemeral" : "");
  }
  return fmt::format("{} × {}{}{}, version {}{}", layout.width(), layout.height(),
                     IsHex(layout.topology()) ? " hexes" : "",
                     FloorCount(layout) > 1 ? fmt::format(", {} floors", layout.floors()) : "",
                     map.version(), map.lifetime().ephemeral() ? ", ephemeral" : "");
}

}  // namespace

TopBar::Requests TopBar::Draw(const Connection& connection, const std::string& map, bool grid) {
  Requests requests;
  const float width = ImGui::GetWindowWidth();
  const bool roomy = width >= Scaled(900);
  if (roomy) {
    ImGui::AlignTextToFramePadding();
    ImGui::PushFont(BoldFont());
    Text("Wayline");
    ImGui::PopFont();
    ImGui::SameLine(0, Scaled(18));
  }
  ImGui::SetNextItemWidth(std::min(Scaled(180), width / 5));
  const bool entered = ImGui::InputTextWithHint("##address", "HOST:PORT", &address_,
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  Tooltip("The server: HOST:PORT or unix:PATH.");
  ImGui::SameLine(0, Scaled(2));
  if (Button("Connect", !address_.empty()) || entered) requests.address = address_;
  ImGui::SameLine();
  DrawState(connection, roomy);

  ImGui::SameLine(0, Scaled(roomy ? 24 : 8));
  ImGui::SetNextItemWidth(std::min(Scaled(200), width / 5));
  requests.map = DrawMapList(connection, map);
  for (const v1::MapInfo& info : connection.maps()) {
    if (info.name() != map || width < Scaled(1180)) continue;
    ImGui::SameLine();
    const std::string index = InWords(wayline::NameOf(info.index()));
    Text(DescribeMap(info) + (index == "none" ? "" : ", index " + index), kMutedColor);
  }

  const float button = Scaled(48);
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::SameLine(width - 3 * button - 2 * Scaled(2) - style.WindowPadding.x);
  requests.fit = Button("Fit", true, button) || Shortcut('F');
  Tooltip("Show the whole map (F).");
  ImGui::SameLine(0, Scaled(2));
  requests.toggle_grid = AccentButton("Grid", grid, button) || Shortcut(kTabKey);
  Tooltip("Grid and coordinates (Tab).");
  ImGui::SameLine(0, Scaled(2));
  requests.help = Button("Help", true, button) || Shortcut(kHelpKey);
  Tooltip("Mouse and keys (F1).");
  return requests;
}

std::optional<std::string> TopBar::DrawMapList(const Connection& connection,
                                               const std::string& map) {
  constexpr std::size_t kMaxListed = 20;
  ImGui::SetNextWindowSizeConstraints({Scaled(420), 0}, {FLT_MAX, FLT_MAX});
  if (!ImGui::BeginCombo("##map", map.empty() ? "No map" : map.c_str())) return std::nullopt;
  if (connection.maps().size() > kMaxListed || !wanted_map_.empty()) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##find", "Find a map", &wanted_map_);
  }
  std::optional<std::string> picked;
  std::size_t matches = 0;
  for (const v1::MapInfo& info : connection.maps()) {
    if (info.name().find(wanted_map_) == std::string::npos || ++matches > kMaxListed) continue;
    if (ImGui::Selectable(info.name().c_str(), info.name() == map)) picked = info.name();
    ImGui::SameLine();
    RightAligned(DescribeMap(info), kMutedColor);
  }
  if (matches == 0) Text("No maps", kMutedColor);
  if (matches > kMaxListed) Text(fmt::format("and {} more", matches - kMaxListed), kMutedColor);
  ImGui::EndCombo();
  return picked;
}

}  // namespace wayline::viewer
