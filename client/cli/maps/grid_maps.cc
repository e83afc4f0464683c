#include "client/cli/maps/grid_maps.h"

#include <algorithm>
#include <array>
#include <utility>

#include "client/common/legend.h"
#include "wayline/requests.h"

namespace wayline::cli {
namespace {

using TopologyPair = std::pair<maps::Topology, v1::Topology>;
constexpr std::array<TopologyPair, 5> kTopologies = {{
    {maps::Topology::kSquare, v1::TOPOLOGY_SQUARE_GRID},
    {maps::Topology::kHexOddR, v1::TOPOLOGY_HEX_ODD_R},
    {maps::Topology::kHexEvenR, v1::TOPOLOGY_HEX_EVEN_R},
    {maps::Topology::kHexOddQ, v1::TOPOLOGY_HEX_ODD_Q},
    {maps::Topology::kHexEvenQ, v1::TOPOLOGY_HEX_EVEN_Q},
}};

maps::Link FileLink(const v1::Link& link) {
  return {.name = link.name(),
          .from = FileCell(ToCell(link.from())),
          .to = FileCell(ToCell(link.to())),
          .cost = link.cost(),
          .two_way = link.two_way(),
          .kind = link.kind(),
          .max_size = static_cast<int>(link.max_size_cells())};
}

maps::Obstacle FileObstacle(const v1::Obstacle& obstacle, const v1::Layout& layout) {
  maps::Obstacle converted{.name = obstacle.name(),
                           .terrain = TerrainIdOf(obstacle, layout),
                           .hazard = obstacle.hazard()};
  for (const v1::Rect& rect : obstacle.rects()) {
    converted.rects.push_back({rect.x(), rect.y(), rect.width(), rect.height(), rect.floor()});
  }
  return converted;
}

}  // namespace

std::uint8_t TerrainIdOf(const v1::Obstacle& obstacle, const v1::Layout& layout) {
  const v1::TerrainRef& terrain = obstacle.terrain();
  if (terrain.has_id()) return terrain.id();
  const std::string symbol = terrain.symbol().empty() ? "#" : terrain.symbol();
  return std::ranges::find(layout.legend(), symbol, &v1::Terrain::symbol) - layout.legend().begin();
}

maps::Topology FileTopology(v1::Topology topology) {
  const auto* known = std::ranges::find(kTopologies, topology, &TopologyPair::second);
  return known == kTopologies.end() ? maps::Topology::kSquare : known->first;
}

maps::Placement PlacementOf(const v1::Layout& layout) {
  const v1::Placement& placement = layout.placement();
  return {.cell_size = placement.cell_size() > 0 ? placement.cell_size() : 1,
          .origin_x = placement.origin_x(),
          .origin_y = placement.origin_y(),
          .y_up = placement.y_up()};
}

v1::Layout LayoutOf(const maps::GridMap& map) {
  v1::Layout layout;
  layout.set_topology(std::ranges::find(kTopologies, map.topology, &TopologyPair::first)->second);
  layout.set_floors(map.floors);
  layout.set_width(map.width);
  layout.set_height(map.height);
  AddLegend(map.legend, layout);
  v1::Placement& placement = *layout.mutable_placement();
  placement.set_cell_size(map.placement.cell_size);
  placement.set_origin_x(map.placement.origin_x);
  placement.set_origin_y(map.placement.origin_y);
  placement.set_y_up(map.placement.y_up);
  return layout;
}

v1::Furnishings FurnishingsOf(const maps::GridMap& map) {
  v1::Furnishings furnishings;
  for (const maps::Obstacle& obstacle : map.obstacles) {
    v1::Obstacle& added = *furnishings.add_obstacles();
    added.set_name(obstacle.name);
    added.mutable_terrain()->set_id(obstacle.terrain);
    added.set_hazard(obstacle.hazard);
    for (const maps::Rect& rect : obstacle.rects) {
      SetRect(added.add_rects(), {rect.x, rect.y, rect.width, rect.height, rect.floor});
    }
  }
  for (const maps::Link& link : map.links) {
    v1::Link& added = *furnishings.add_links();
    added.set_name(link.name);
    SetCell(added.mutable_from(), {link.from.x, link.from.y, link.from.floor});
    SetCell(added.mutable_to(), {link.to.x, link.to.y, link.to.floor});
    added.set_cost(link.cost);
    added.set_two_way(link.two_way);
    added.set_kind(link.kind);
    added.set_max_size_cells(link.max_size);
  }
  return furnishings;
}

maps::GridMap ToGridMap(MapParts map) {
  const v1::Layout& layout = map.info.layout();
  maps::GridMap grid{.width = layout.width(),
                     .height = layout.height(),
                     .legend = FileLegend(layout),
                     .cells = std::move(map.cells),
                     .placement = PlacementOf(layout),
                     .topology = FileTopology(layout.topology()),
                     .floors = FloorCount(layout)};
  for (const v1::Link& link : map.furnishings.links()) grid.links.push_back(FileLink(link));
  for (const v1::Obstacle& obstacle : map.furnishings.obstacles()) {
    grid.obstacles.push_back(FileObstacle(obstacle, layout));
  }
  return grid;
}

maps::GridMap ToGridMap(MapData map) {
  maps::GridMap grid = ToGridMap(MapParts{std::move(map.info), std::move(map.cells), {}});
  for (const auto& [name, link] : map.links) grid.links.push_back(FileLink(link));
  return grid;
}

}  // namespace wayline::cli
