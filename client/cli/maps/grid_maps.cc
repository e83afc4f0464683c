#include "client/cli/maps/grid_maps.h"

#include <fmt/core.h>

#include <utility>

#include "client/common/text.h"
#include "wayline/results.h"

namespace wayline::cli {
namespace {

maps::Placement PlacementOf(const v1::Layout& layout) {
  const v1::Placement& placement = layout.placement();
  return {.cell_size = placement.cell_size() > 0 ? placement.cell_size() : 1,
          .origin_x = placement.origin_x(),
          .origin_y = placement.origin_y(),
          .y_up = placement.y_up()};
}

Json TerrainJson(const v1::Terrain& terrain) {
  return Json::Object()
      .Set("symbol", terrain.symbol())
      .Set("cost", terrain.blocked() ? Json() : terrain.cost())
      .Set("blocked", terrain.blocked())
      .Set("name", terrain.name());
}

std::string DescribeTerrain(const v1::Terrain& terrain) {
  return Printable(
      fmt::format("'{}' {}{}", terrain.symbol(),
                  terrain.blocked() ? "blocked" : fmt::format("cost {}", terrain.cost()),
                  terrain.name().empty() ? "" : " (" + terrain.name() + ")"));
}

}  // namespace

v1::Layout LayoutOf(const maps::GridMap& map) {
  v1::Layout layout;
  layout.set_topology(v1::TOPOLOGY_SQUARE_GRID);
  layout.set_width(map.width);
  layout.set_height(map.height);
  for (const maps::Terrain& terrain : map.legend) {
    v1::Terrain& entry = *layout.add_legend();
    entry.set_symbol(terrain.symbol);
    entry.set_cost(terrain.cost);
    entry.set_blocked(terrain.blocked);
    entry.set_name(terrain.name);
  }
  v1::Placement& placement = *layout.mutable_placement();
  placement.set_cell_size(map.placement.cell_size);
  placement.set_origin_x(map.placement.origin_x);
  placement.set_origin_y(map.placement.origin_y);
  placement.set_y_up(map.placement.y_up);
  return layout;
}

maps::GridMap ToGridMap(MapData map) {
  maps::GridMap grid{.width = map.width(),
                     .height = map.height(),
                     .cells = std::move(map.cells),
                     .placement = PlacementOf(map.info.layout())};
  for (const v1::Terrain& terrain : map.info.layout().legend()) {
    const double cost = terrain.cost() > 0 ? terrain.cost() : 1;
    grid.legend.push_back({terrain.symbol(), cost, terrain.blocked(), terrain.name()});
  }
  return grid;
}

Json MapJson(const v1::MapInfo& map) {
  const maps::Placement placement = PlacementOf(map.layout());
  return Json::Object()
      .Set("name", map.name())
      .Set("width", map.layout().width())
      .Set("height", map.layout().height())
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
  std::string text =
      fmt::format("{}: {} x {}, {} blocked, version {}\n", map.name(), layout.width(),
                  layout.height(), Count(map.blocked_cells(), "cell"), map.version());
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

}  // namespace wayline::cli
