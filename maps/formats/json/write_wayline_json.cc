// Written out rather than dumped, so that each terrain, row, link and obstacle has its own line.
#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/json/wayline_json.h"

namespace wayline::maps {
namespace {

std::string SymbolInJson(const Terrain& terrain) {
  const std::string quoted = JsonString(terrain.symbol);
  return quoted.substr(1, quoted.size() - 2);
}

std::string PositionEntry(const GridMap& map, std::vector<int> numbers, int floor) {
  if (map.floors > 1) numbers.push_back(floor);
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string LinkEntry(const GridMap& map, const Link& link) {
  const auto end = [&](Cell cell) { return PositionEntry(map, {cell.x, cell.y}, cell.floor); };
  std::string entry = fmt::format(R"({{"name": {}, "from": {}, "to": {}, "cost": {})",
                                  JsonString(link.name), end(link.from), end(link.to), link.cost);
  if (link.two_way) entry += R"(, "two_way": true)";
  if (!link.kind.empty()) entry += R"(, "kind": )" + JsonString(link.kind);
  if (link.max_size > 0) entry += fmt::format(", \"max_size\": {}", link.max_size);
  return entry + "}";
}

std::string ObstacleEntry(const GridMap& map, const Obstacle& obstacle) {
  std::vector<std::string> rects(obstacle.rects.size());
  std::ranges::transform(obstacle.rects, rects.begin(), [&](const Rect& rect) {
    return PositionEntry(map, {rect.x, rect.y, rect.width, rect.height}, rect.floor);
  });
  return fmt::format(R"({{"name": {}, "symbol": {}, {}"rects": [{}]}})", JsonString(obstacle.name),
                     JsonString(map.legend[obstacle.terrain].symbol),
                     obstacle.hazard ? R"("hazard": true, )" : "", fmt::join(rects, ", "));
}

}  // namespace

std::string JsonString(const std::string& text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string TerrainEntry(const Terrain& terrain) {
  std::string entry = R"({"symbol": )" + JsonString(terrain.symbol);
  if (!terrain.blocked || terrain.cost != 1) entry += fmt::format(", \"cost\": {}", terrain.cost);
  if (terrain.blocked) entry += R"(, "blocked": true)";
  if (!terrain.name.empty()) entry += R"(, "name": )" + JsonString(terrain.name);
  if (terrain.color) entry += R"(, "color": )" + JsonString(FormatColor(*terrain.color));
  return entry + "}";
}

void AppendJsonList(std::string& text, std::string_view key,
                    const std::vector<std::string>& entries) {
  if (entries.empty()) return;
  text += fmt::format(",\n  \"{}\": [\n    {}\n  ]", key, fmt::join(entries, ",\n    "));
}

std::string EncodeWaylineJson(const GridMap& map) {
  const bool plain = map.topology == Topology::kSquare && map.floors == 1 && map.links.empty() &&
                     map.obstacles.empty() &&
                     std::ranges::none_of(map.legend, [](const Terrain& terrain) {
                       return terrain.color.has_value();
                     });
  const Placement& place = map.placement;
  std::string text = fmt::format(R"({{
  "format": "wayline-map",
  "version": {},
  "topology": "{}",
  "width": {},
  "height": {},
  "placement": {{"cell_size": {}, "origin_x": {}, "origin_y": {}, "y_up": {}}})",
                                 plain ? 1 : 2, TopologyName(map.topology), map.width, map.height,
                                 place.cell_size, place.origin_x, place.origin_y, place.y_up);
  std::vector<std::string> entries(map.legend.size());
  std::ranges::transform(map.legend, entries.begin(), TerrainEntry);
  AppendJsonList(text, "legend", entries);

  entries.resize(map.links.size());
  std::ranges::transform(map.links, entries.begin(),
                         [&](const Link& link) { return LinkEntry(map, link); });
  AppendJsonList(text, "links", entries);

  entries.resize(map.obstacles.size());
  std::ranges::transform(map.obstacles, entries.begin(),
                         [&](const Obstacle& obstacle) { return ObstacleEntry(map, obstacle); });
  AppendJsonList(text, "obstacles", entries);

  entries.resize(map.floors);
  for (int floor = 0; floor < map.floors; ++floor) {
    entries[floor] = map.floors == 1
                         ? fmt::format("\"{}\"", JoinRows(map, floor, SymbolInJson, "\",\n    \""))
                         : fmt::format("[\n      \"{}\"\n    ]",
                                       JoinRows(map, floor, SymbolInJson, "\",\n      \""));
  }
  AppendJsonList(text, map.floors == 1 ? "rows" : "floors", entries);
  return text + "\n}\n";
}

}  // namespace wayline::maps
