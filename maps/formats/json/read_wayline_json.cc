#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/json/wayline_json.h"
#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

Terrain ReadLegendEntry(JsonFields& fields, const Json& entry) {
  RefuseUnknownKeys(fields, entry, {"symbol", "cost", "blocked", "name", "color"});
  const std::string symbol = fields.String(entry, "symbol");
  const std::string color = fields.String(entry, "color", "");
  if (!color.empty() && !ParseColor(color)) {
    fields.Fail(fmt::format(R"("color" must be such as "#aa8058", but is {})", Quoted(color)));
  }
  return {symbol, fields.Number(entry, "cost", 1), fields.Bool(entry, "blocked", symbol == "#"),
          fields.String(entry, "name", ""), ParseColor(color)};
}

Placement ReadPlacement(JsonFields& fields, const Json& object) {
  RefuseUnknownKeys(fields, object, {"cell_size", "origin_x", "origin_y", "y_up"});
  return {fields.Number(object, "cell_size", 1), fields.Number(object, "origin_x", 0),
          fields.Number(object, "origin_y", 0), fields.Bool(object, "y_up", false)};
}

// `count` whole numbers, and then the floor, which may be left out.
std::vector<int> ReadPosition(JsonFields& fields, const Json& list, const char* key, size_t count) {
  std::vector<int> numbers(count + 1);
  if (!list.is_array() || list.size() < count || list.size() > count + 1) {
    fields.Fail(
        fmt::format("\"{}\" takes {}, where the floor may be left out", key,
                    count == 2 ? "[x, y, floor]" : "lists of [x, y, width, height, floor]"));
    return numbers;
  }
  for (size_t i = 0; i < list.size(); ++i) {
    numbers[i] = static_cast<int>(std::min<std::uint32_t>(fields.Unsigned(list[i], key), 1 << 30));
  }
  return numbers;
}

Link ReadLinkEntry(JsonFields& fields, const Json& entry) {
  RefuseUnknownKeys(fields, entry, {"name", "from", "to", "cost", "two_way", "kind", "max_size"});
  const auto end = [&](const char* key) {
    const std::vector<int> numbers = ReadPosition(fields, fields.Array(entry, key), key, 2);
    return Cell{numbers[0], numbers[1], numbers[2]};
  };
  return {.name = fields.String(entry, "name"),
          .from = end("from"),
          .to = end("to"),
          .cost = fields.Number(entry, "cost", 1),
          .two_way = fields.Bool(entry, "two_way", false),
          .kind = fields.String(entry, "kind", ""),
          .max_size = fields.Int(entry, "max_size", 0)};
}

Obstacle ReadObstacleEntry(JsonFields& fields, const Json& entry, const GridMap& map) {
  RefuseUnknownKeys(fields, entry, {"name", "symbol", "hazard", "rects"});
  Obstacle obstacle{.name = fields.String(entry, "name"),
                    .hazard = fields.Bool(entry, "hazard", false)};
  const std::string symbol = fields.String(entry, "symbol", "#");
  if (const auto id = FindSymbol(map, symbol)) {
    obstacle.terrain = *id;
  } else {
    fields.Fail(fmt::format("the obstacle {} is of {}, which is not in the legend",
                            Quoted(obstacle.name), Quoted(symbol)));
  }
  for (const Json& rect : fields.Array(entry, "rects")) {
    const std::vector<int> numbers = ReadPosition(fields, rect, "rects", 4);
    obstacle.rects.push_back({numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]});
  }
  return obstacle;
}

// Checks the version and the keys, and gives the topology.
Topology ReadHeading(JsonFields& fields, const Json& root) {
  const int version = fields.Int(root, "version");
  if (version != 1 && version != 2) {
    fields.Fail(fmt::format("the format's version is {}; this program reads 1 and 2", version));
  }
  std::vector<std::string> keys = {"format", "version",   "topology", "width",
                                   "height", "placement", "legend",   "rows"};
  for (const char* key : {"floors", "links", "obstacles"}) {
    if (version == 1 && root.contains(key)) fields.Fail(fmt::format("\"{}\" needs version 2", key));
    keys.emplace_back(key);
  }
  RefuseUnknownKeys(fields, root, keys);
  if (root.contains("rows") && root.contains("floors")) {
    fields.Fail(R"(give "rows" or "floors", not both)");
  }
  const std::string name = fields.String(root, "topology", "square-grid");
  const absl::StatusOr<Topology> topology = ParseTopology(name);
  if (!topology.ok()) {
    fields.Fail(MessageOf(topology.status()));
  } else if (version == 1 && *topology != Topology::kSquare) {
    fields.Fail(fmt::format("the topology {} needs version 2", Quoted(name)));
  }
  return topology.value_or(Topology::kSquare);
}

// `what` names the rows in messages.
absl::Status AppendFloor(const Source& source, const Json& rows, std::string_view what,
                         GridMap& map) {
  if (!rows.is_array()) return source.Refuse(fmt::format("{} must be an array of rows", what));
  if (std::ssize(rows) != map.height) {
    return source.Refuse(
        fmt::format("{} has {} rows, but \"height\" is {}", what, rows.size(), map.height));
  }
  MAPS_ASSIGN_OR_RETURN(const std::vector<SymbolRow> texts, RowsOfText(source, rows));
  GridMap floor{.width = map.width, .height = map.height, .legend = map.legend};
  if (absl::Status filled = FillCells(source, texts, /*add_symbols=*/false, floor); !filled.ok()) {
    if (map.floors == 1) return filled;
    return absl::InvalidArgumentError(fmt::format("{} (on {})", MessageOf(filled), what));
  }
  map.cells.insert(map.cells.end(), floor.cells.begin(), floor.cells.end());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<SymbolRow>> RowsOfText(const Source& source, const Json& rows) {
  std::vector<SymbolRow> texts;
  for (const Json& row : rows) {
    if (!row.is_string()) return source.Refuse("a row must be a string, not " + DescribeJson(row));
    texts.push_back({row.get_ref<const std::string&>()});
  }
  return texts;
}

absl::Status ReadJsonLegend(const Source& source, const Json& root, GridMap& map) {
  JsonFields fields(source);
  const Json& legend = fields.Array(root, "legend");
  if (legend.size() > kMaxTerrains) return source.Refuse("the legend has more than 256 terrains");
  for (const Json& entry : legend) map.legend.push_back(ReadLegendEntry(fields, entry));
  MAPS_RETURN_IF_ERROR(fields.status());
  for (const Terrain& terrain : OpenMap(0, 0).legend) {
    MAPS_RETURN_IF_ERROR(FindOrAddTerrain(source, map, terrain).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportedMap> ReadWaylineJson(const Source& source, const Json& root) {
  ImportedMap imported{.format = "Wayline JSON", .rule = "the file's legend"};
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(imported.format, {}));
  JsonFields fields(source);
  GridMap& map = imported.map;
  map.topology = ReadHeading(fields, root);
  map.width = fields.Int(root, "width");
  map.height = fields.Int(root, "height");
  map.placement = ReadPlacement(fields, fields.Object(root, "placement"));
  const Json& rows = fields.Array(root, "rows");
  const Json& floors = fields.Array(root, "floors");
  MAPS_RETURN_IF_ERROR(fields.status());
  MAPS_RETURN_IF_ERROR(ReadJsonLegend(source, root, map));
  MAPS_RETURN_IF_ERROR(source.CheckSize(map.width, map.height));
  if (root.contains("floors")) {
    MAPS_RETURN_IF_ERROR(source.CheckFloors(map.width, map.height, std::ssize(floors)));
    map.floors = static_cast<int>(floors.size());
    for (int floor = 0; floor < map.floors; ++floor) {
      MAPS_RETURN_IF_ERROR(AppendFloor(source, floors[floor], fmt::format("floor {}", floor), map));
    }
  } else {
    MAPS_RETURN_IF_ERROR(AppendFloor(source, rows, "\"rows\"", map));
  }
  for (const Json& entry : fields.Array(root, "links")) {
    map.links.push_back(ReadLinkEntry(fields, entry));
    MAPS_RETURN_IF_ERROR(fields.status());
  }
  for (const Json& entry : fields.Array(root, "obstacles")) {
    map.obstacles.push_back(ReadObstacleEntry(fields, entry, map));
    MAPS_RETURN_IF_ERROR(fields.status());
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  return imported;
}

}  // namespace wayline::maps
