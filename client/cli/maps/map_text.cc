#include "client/cli/maps/map_text.h"

#include <fmt/core.h>

#include <utility>

#include "client/cli/maps/grid_maps.h"
#include "client/common/points.h"
#include "client/common/text.h"
#include "wayline/hexes.h"
#include "wayline/mesh_data.h"
#include "wayline/results.h"

namespace wayline::cli {
namespace {

Json TerrainJson(const v1::Terrain& terrain) {
  return Json::Object()
      .Set("symbol", terrain.symbol())
      .Set("cost", terrain.blocked() ? Json() : terrain.cost())
      .Set("blocked", terrain.blocked())
      .Set("name", terrain.name())
      .Set("color", terrain.color().empty() ? Json() : terrain.color());
}

std::string DescribeTerrain(const v1::Terrain& terrain) {
  return Printable(
      fmt::format("'{}' {}{}{}", terrain.symbol(),
                  terrain.blocked() ? "blocked" : fmt::format("cost {}", terrain.cost()),
                  terrain.name().empty() ? "" : " (" + terrain.name() + ")",
                  terrain.color().empty() ? "" : " " + terrain.color()));
}

Json BoundsJson(const v1::Layout& layout) {
  const v1::Box& bounds = layout.mesh().bounds();
  return IsMesh(layout) ? Json::Pair(PointJson(bounds.min()), PointJson(bounds.max())) : Json();
}

}  // namespace

Json MapJson(const v1::MapInfo& map) {
  const maps::Placement placement = PlacementOf(map.layout());
  return Json::Object()
      .Set("name", map.name())
      .Set("width", map.layout().width())
      .Set("height", map.layout().height())
      .Set("topology", NameOf(map.layout().topology()))
      .Set("floors", FloorCount(map.layout()))
      .Set("polygons", map.layout().mesh().polygons())
      .Set("bounds", BoundsJson(map.layout()))
      .Set("links", map.links())
      .Set("version", map.version())
      .Set("blocked", map.blocked_cells())
      .Set("index", NameOf(map.index()))
      .Set("index_bytes", map.index_bytes())
      .Set("index_tier", map.index_tier())
      .Set("index_note", map.index_note())
      .Set("uid", map.uid())
      .Set("ephemeral", map.lifetime().ephemeral())
      .Set("lease_seconds", map.lifetime().idle_lease_seconds())
      .Set("forked_from", map.forked_from())
      .Set("cell_size", placement.cell_size)
      .Set("origin", Json::Pair(placement.origin_x, placement.origin_y))
      .Set("y_up", placement.y_up)
      .Set("legend", Json::ArrayOf(map.layout().legend(), TerrainJson))
      .Set("damage", map.damage().message());
}

std::string DescribeMap(const v1::MapInfo& map) {
  const v1::Layout& layout = map.layout();
  const std::string blocked =
      IsMesh(layout) ? "" : fmt::format(", {} blocked", Count(map.blocked_cells(), "cell"));
  std::string text = fmt::format("{}: {}{}, version {}\n", map.name(), DescribeSize(layout),
                                 blocked, map.version());
  if (IsMesh(layout)) {
    text += fmt::format("  bounds    {} to {}\n", PointText(layout.mesh().bounds().min()),
                        PointText(layout.mesh().bounds().max()));
  }
  if (IsHex(layout.topology())) text += fmt::format("  topology  {}\n", NameOf(layout.topology()));
  if (map.links() > 0) text += fmt::format("  links     {}\n", map.links());
  const char* heading = "terrains";
  for (const v1::Terrain& terrain : layout.legend()) {
    text += fmt::format("  {:10}{}\n", std::exchange(heading, ""), DescribeTerrain(terrain));
  }
  if (const maps::Placement placement = PlacementOf(layout); placement != maps::Placement()) {
    text +=
        fmt::format("  world     cell size {}, origin {},{}, y points {}\n", placement.cell_size,
                    placement.origin_x, placement.origin_y, placement.y_up ? "up" : "down");
  }
  if (map.lifetime().ephemeral()) {
    text += fmt::format("  lifetime  ephemeral, dropped after {} s without use\n",
                        map.lifetime().idle_lease_seconds());
  }
  if (!map.forked_from().empty()) text += fmt::format("  fork of   {}\n", map.forked_from());
  return text;
}

std::string SymbolOf(const v1::Layout& layout, std::uint32_t id) {
  return std::cmp_less(id, layout.legend_size()) ? layout.legend(static_cast<int>(id)).symbol()
                                                 : "?";
}

Json LinkJson(const v1::Link& link, const Positions& positions) {
  return Json::Object()
      .Set("name", link.name())
      .Set("from", positions.ToJson(ToCell(link.from())))
      .Set("to", positions.ToJson(ToCell(link.to())))
      .Set("cost", link.cost())
      .Set("two_way", link.two_way())
      .Set("kind", link.kind())
      .Set("max_size", link.max_size_cells() == 0 ? Json() : link.max_size_cells());
}

std::string DescribeSize(const v1::Layout& layout) {
  if (IsMesh(layout)) return "a mesh of " + Count(layout.mesh().polygons(), "polygon");
  return fmt::format("{} x {}{}{}", layout.width(), layout.height(),
                     IsHex(layout.topology()) ? " hexes" : "",
                     layout.floors() > 1 ? " on " + Count(layout.floors(), "floor") : "");
}

}  // namespace wayline::cli
