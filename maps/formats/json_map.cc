// Tells the JSON formats apart, and reads Wayline's own.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "maps/formats/json.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/symbol_grid.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

// A misspelt "blocked" would otherwise open a wall.
void RefuseUnknownKeys(JsonFields& fields, const Json& object,
                       const std::vector<std::string>& keys) {
  if (!object.is_object()) return;
  for (auto field = object.begin(); field != object.end(); ++field) {
    if (std::ranges::find(keys, field.key()) != keys.end()) continue;
    fields.Fail(
        fmt::format("unknown key {}; the keys here are {}", Quoted(field.key()), QuotedList(keys)));
    return;
  }
}

Terrain ReadLegendEntry(JsonFields& fields, const Json& entry) {
  RefuseUnknownKeys(fields, entry, {"symbol", "cost", "blocked", "name"});
  const std::string symbol = fields.String(entry, "symbol");
  return {symbol, fields.Number(entry, "cost", 1), fields.Bool(entry, "blocked", symbol == "#"),
          fields.String(entry, "name", "")};
}

Placement ReadPlacement(JsonFields& fields, const Json& object) {
  RefuseUnknownKeys(fields, object, {"cell_size", "origin_x", "origin_y", "y_up"});
  return {fields.Number(object, "cell_size", 1), fields.Number(object, "origin_x", 0),
          fields.Number(object, "origin_y", 0), fields.Bool(object, "y_up", false)};
}

absl::StatusOr<ImportedMap> ReadWaylineJson(const Source& source, const Json& root) {
  ImportedMap imported{.format = "Wayline JSON", .rule = "the file's legend"};
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(imported.format, {}));
  JsonFields fields(source);
  if (const int version = fields.Int(root, "version"); version != 1) {
    fields.Fail(fmt::format("the format's version is {}; this program reads 1", version));
  }
  RefuseUnknownKeys(
      fields, root,
      {"format", "version", "topology", "width", "height", "placement", "legend", "rows"});
  if (const auto kind = fields.String(root, "topology", "square-grid"); kind != "square-grid") {
    fields.Fail(fmt::format("the topology is {}; only square-grid is read", Quoted(kind)));
  }
  GridMap& map = imported.map;
  map.width = fields.Int(root, "width");
  map.height = fields.Int(root, "height");
  map.placement = ReadPlacement(fields, fields.Object(root, "placement"));
  const Json& legend = fields.Array(root, "legend");
  if (legend.size() > kMaxTerrains) return source.Refuse("the legend has more than 256 terrains");
  for (const Json& entry : legend) map.legend.push_back(ReadLegendEntry(fields, entry));
  const Json& rows = fields.Array(root, "rows");
  MAPS_RETURN_IF_ERROR(fields.status());
  MAPS_RETURN_IF_ERROR(source.CheckSize(map.width, map.height));
  for (const Terrain& terrain : OpenMap(0, 0).legend) {
    MAPS_RETURN_IF_ERROR(FindOrAddTerrain(source, map, terrain).status());
  }
  if (std::ssize(rows) != map.height) {
    return source.Refuse(
        fmt::format("\"rows\" has {} rows, but \"height\" is {}", rows.size(), map.height));
  }
  std::vector<SymbolRow> texts;
  for (const Json& row : rows) {
    if (!row.is_string()) return source.Refuse("a row must be a string, not " + DescribeJson(row));
    texts.push_back({row.get_ref<const std::string&>()});
  }
  MAPS_RETURN_IF_ERROR(FillCells(source, texts, /*add_symbols=*/false, map));
  return imported;
}

bool FieldIs(const Json& object, const char* key, std::string_view text) {
  const Json* value = FindField(object, key);
  return value != nullptr && value->is_string() && value->get_ref<const std::string&>() == text;
}

}  // namespace

bool LooksLikeJson(std::string_view text) {
  text = Trim(text);
  if (text.size() < 2) return false;
  const std::string_view inside = Trim(text.substr(1));
  const std::string_view starts = text[0] == '{'   ? "\"'}"
                                  : text[0] == '[' ? "[]{\"-0123456789"
                                                   : "";
  return starts.find(inside[0]) != std::string_view::npos;
}

absl::StatusOr<ImportedMap> ReadJsonMap(const Source& source) {
  MAPS_ASSIGN_OR_RETURN(const Json root, ParseJson(source));
  if (FieldIs(root, "format", "wayline-map")) return ReadWaylineJson(source, root);
  return source.Refuse("this JSON is not a Wayline map");
}

}  // namespace wayline::maps
