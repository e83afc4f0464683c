#include "viewer/app/status_bar.h"

#include <fmt/core.h>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

void DrawKey(const LegendKey& key) {
  const float side = ImGui::GetTextLineHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy({side, side});
  DrawGlyph(*ImGui::GetWindowDrawList(), key.glyph, {corner.x + side / 2, corner.y + side / 2},
            side / 2 - (key.glyph == Glyph::kCross ? Scaled(3) : 0.5F), key.color);
  ImGui::SameLine(0, Scaled(5));
  Text(key.label);
}

// Terrains that look and cost the same share a key.
void AddTerrainKeys(const v1::Layout& layout, std::vector<LegendKey>& keys) {
  constexpr std::size_t kMaxNamesLength = 40;
  const TerrainColors colors = ColorsOf(layout);
  std::vector<bool> listed(layout.legend_size());
  for (int id = 0; id < layout.legend_size(); ++id) {
    if (listed[id]) continue;
    const v1::Terrain& terrain = layout.legend(id);
    std::string names = TerrainName(terrain);
    for (int other = id + 1; other < layout.legend_size(); ++other) {
      if (colors[other] != colors[id] || names.size() > kMaxNamesLength) continue;
      if (!terrain.blocked() && layout.legend(other).cost() != terrain.cost()) continue;
      names += ", " + TerrainName(layout.legend(other));
      listed[other] = true;
    }
    keys.push_back({Glyph::kCell, colors[id], names + ": " + TerrainCost(terrain)});
  }
}

// The tool's keys, then the terrains. What does not fit goes in a tooltip.
void DrawLegend(const Surface& surface) {
  constexpr std::size_t kMaxInTooltip = 32;
  std::vector<LegendKey> keys = surface.keys();
  AddTerrainKeys(surface.copy().info().layout(), keys);
  std::size_t next = 0;
  for (; next < keys.size(); ++next) {
    if (next > 0) ImGui::SameLine(0, Scaled(14));
    const float reserved = Scaled(next + 1 < keys.size() ? 90 : 20);
    if (ImGui::CalcTextSize(keys[next].label.c_str()).x + reserved >
        ImGui::GetContentRegionAvail().x) {
      break;
    }
    DrawKey(keys[next]);
  }
  if (next == keys.size()) return;
  Text(fmt::format("{} more", keys.size() - next), kSky);
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  for (std::size_t i = next; i < std::min(keys.size(), next + kMaxInTooltip); ++i) DrawKey(keys[i]);
  ImGui::EndTooltip();
}

}  // namespace

void DrawStatusBar(const Surface* surface, const std::string& hints) {
  if (surface == nullptr) return;
  DrawLegend(*surface);
  const std::string hovered =
      surface->DescribeMouse() + (surface->readout.empty() ? "" : " · ") + surface->readout;
  const float room =
      ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(hovered.c_str()).x - Scaled(16);
  // Hints are dropped from the end until the rest fit.
  std::string shown =
      hints + " · Wheel: zoom · Right-drag: " + (surface->right_drag_pans() ? "pan" : "turn");
  while (!shown.empty() && ImGui::CalcTextSize(shown.c_str()).x > room) {
    const std::size_t last = shown.rfind(" · ");
    shown.resize(last == std::string::npos ? 0 : last);
  }
  Text(shown, kMutedColor);
  ImGui::SameLine();
  RightAligned(hovered);
}

}  // namespace wayline::viewer
