#include "maps/formats/grid_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

template <typename... Args>
absl::Status Invalid(fmt::format_string<Args...> cause, Args&&... args) {
  return absl::InvalidArgumentError(fmt::format(cause, std::forward<Args>(args)...));
}

absl::Status ValidatePlacement(const Placement& placement) {
  if (!std::isfinite(placement.cell_size) || placement.cell_size <= 0) {
    return Invalid("the cell size is {}, but must be above 0", placement.cell_size);
  }
  if (!std::isfinite(placement.origin_x) || !std::isfinite(placement.origin_y)) {
    return Invalid("the origin is not a pair of finite numbers");
  }
  return absl::OkStatus();
}

// `what` is "link" or "obstacle".
absl::Status ValidateName(std::string_view what, const std::string& name,
                          std::set<std::string_view>& seen) {
  if (name.empty()) return Invalid("every {} needs a name", what);
  if (!seen.insert(name).second) return Invalid("two {}s are named {}", what, Quoted(name));
  return absl::OkStatus();
}

absl::Status ValidateCell(const GridMap& map, std::string_view what, const std::string& name,
                          Cell cell) {
  if (map.Contains(cell)) return absl::OkStatus();
  if (cell.floor < 0 || cell.floor >= map.floors) {
    return Invalid("the {} {} is on floor {}, but the map's last floor is {}", what, Quoted(name),
                   cell.floor, map.floors - 1);
  }
  return Invalid("the {} {} reaches {},{}, which is off the map of {} x {}", what, Quoted(name),
                 cell.x, cell.y, map.width, map.height);
}

absl::Status ValidateObstacles(const GridMap& map) {
  std::set<std::string_view> names;
  for (const auto& [name, rects, terrain, hazard] : map.obstacles) {
    MAPS_RETURN_IF_ERROR(ValidateName("obstacle", name, names));
    if (terrain >= map.legend.size()) {
      return Invalid("the terrain of the obstacle {} is not in the legend", Quoted(name));
    }
    if (rects.empty()) return Invalid("the obstacle {} covers no cells", Quoted(name));
    for (const Rect& rect : rects) {
      MAPS_RETURN_IF_ERROR(ValidateCell(map, "obstacle", name, {rect.x, rect.y, rect.floor}));
      if (rect.width < 1 || rect.height < 1 || rect.width > map.width - rect.x ||
          rect.height > map.height - rect.y) {
        return Invalid("the obstacle {} has {} x {} cells at {},{}, which is empty or off the map",
                       Quoted(name), rect.width, rect.height, rect.x, rect.y);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateLegend(const std::vector<Terrain>& legend) {
  if (legend.size() > kMaxTerrains) return Invalid("the legend has more than 256 terrains");
  std::set<std::string_view> seen;
  for (const Terrain& terrain : legend) {
    const std::string symbol = Quoted(terrain.symbol);
    if (!IsSymbol(terrain.symbol)) return Invalid("{} is not one printable character", symbol);
    if (!seen.insert(terrain.symbol).second) return Invalid("{} is in the legend twice", symbol);
    if (terrain.symbol == "#" && !terrain.blocked) return Invalid("\"#\" must be blocked");
    if (!IsValidCost(terrain.cost) && !(terrain.blocked && terrain.cost == 0)) {
      return absl::InvalidArgumentError(CostRangeComplaint("the cost of " + symbol, terrain.cost));
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateLinks(const GridMap& map) {
  if (map.links.size() > kMaxLinks) return Invalid("past the limit of {} links", kMaxLinks);
  std::set<std::string_view> names;
  for (const Link& link : map.links) {
    MAPS_RETURN_IF_ERROR(ValidateName("link", link.name, names));
    MAPS_RETURN_IF_ERROR(ValidateCell(map, "link", link.name, link.from));
    MAPS_RETURN_IF_ERROR(ValidateCell(map, "link", link.name, link.to));
    if (!(link.cost >= 0 && link.cost <= kMaxLinkCost)) {
      return Invalid("the cost of the link {} is {}, but must be 0 to {}", Quoted(link.name),
                     link.cost, kMaxLinkCost);
    }
    if (link.max_size < 0) return Invalid("the link {} has a size below 0", Quoted(link.name));
  }
  return absl::OkStatus();
}

absl::Status Validate(const GridMap& map) {
  if (map.floors < 1 || map.floors > kMaxFloors) {
    return Invalid("a map has 1 to {} floors, not {}", kMaxFloors, map.floors);
  }
  if (map.width < 1 || map.height < 1 ||
      map.cells.size() != static_cast<size_t>(map.width) * map.height * map.floors) {
    return Invalid("{} cells do not make a map of {} x {}", map.cells.size(), map.width,
                   map.height);
  }
  MAPS_RETURN_IF_ERROR(ValidateLegend(map.legend));
  if (std::ranges::max(map.cells) >= map.legend.size()) {
    return Invalid("a cell's terrain is not in the legend");
  }
  MAPS_RETURN_IF_ERROR(ValidatePlacement(map.placement));
  MAPS_RETURN_IF_ERROR(ValidateLinks(map));
  return ValidateObstacles(map);
}

std::vector<std::uint8_t> VisibleCells(const GridMap& map) {
  std::vector<std::uint8_t> cells = map.cells;
  for (const Obstacle& obstacle : map.obstacles) {
    for (const Rect& rect : obstacle.rects) {
      for (int y = rect.y; y < rect.y + rect.height; ++y) {
        const size_t first = map.IndexOf({rect.x, y, rect.floor});
        for (size_t at = first; at < first + rect.width; ++at) {
          if (!obstacle.hazard || !map.legend[cells[at]].blocked) cells[at] = obstacle.terrain;
        }
      }
    }
  }
  return cells;
}

GridMap VisibleFloor(const GridMap& map, int floor) {
  const std::vector<std::uint8_t> cells = VisibleCells(map);
  const std::uint8_t* first = &cells[map.IndexOf({0, 0, floor})];
  return {.width = map.width,
          .height = map.height,
          .legend = map.legend,
          .cells = {first, first + static_cast<size_t>(map.width) * map.height},
          .placement = map.placement,
          .topology = map.topology};
}

}  // namespace wayline::maps
