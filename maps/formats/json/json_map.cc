// Tells the JSON formats apart, and reads Wayline's own and plain arrays.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "maps/formats/json/json.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/number_grid.h"
#include "maps/formats/text/symbol_grid.h"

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

absl::StatusOr<std::vector<SymbolRow>> RowsOfText(const Source& source, const Json& rows) {
  std::vector<SymbolRow> texts;
  for (const Json& row : rows) {
    if (!row.is_string()) return source.Refuse("a row must be a string, not " + DescribeJson(row));
    texts.push_back({row.get_ref<const std::string&>()});
  }
  return texts;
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
  MAPS_ASSIGN_OR_RETURN(const std::vector<SymbolRow> texts, RowsOfText(source, rows));
  MAPS_RETURN_IF_ERROR(FillCells(source, texts, /*add_symbols=*/false, map));
  return imported;
}

bool IsGrid(const Json& value) {
  return value.is_array() && !value.empty() && (value[0].is_array() || value[0].is_string());
}

absl::StatusOr<ImportedMap> ReadJsonStrings(const Source& source, const Json& rows) {
  constexpr std::string_view kFormat = "JSON array of strings";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {}));
  MAPS_ASSIGN_OR_RETURN(const std::vector<SymbolRow> texts, RowsOfText(source, rows));
  return ReadSymbolRows(source, texts, kFormat);
}

std::optional<double> ToCellNumber(const Json& cell) {
  if (cell.is_boolean()) return cell.get<bool>() ? 1 : 0;
  if (cell.is_string()) return ParseNumber(Trim(cell.get_ref<const std::string&>()));
  return cell.is_number() ? std::optional(cell.get<double>()) : std::nullopt;
}

absl::StatusOr<ImportedMap> ReadJsonGrid(const Source& source, const Json& rows) {
  if (rows[0].is_string()) return ReadJsonStrings(source, rows);
  constexpr std::string_view kFormat = "JSON array";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {Option::kNumbersAsCosts}));
  const size_t width = rows[0].size();
  MAPS_RETURN_IF_ERROR(source.CheckSize(width, rows.size()));
  NumberGrid grid(source, width, rows.size());
  for (size_t y = 0; y < rows.size(); ++y) {
    const Json& row = rows[y];
    if (!row.is_array()) {
      return source.Refuse(fmt::format("row {} is {}, not an array", y + 1, DescribeJson(row)));
    }
    if (row.size() != width) {
      return source.Refuse(
          fmt::format("row {} has {} cells, but row 1 has {}", y + 1, row.size(), width));
    }
    for (size_t x = 0; x < width; ++x) {
      const std::optional<double> number = ToCellNumber(row[x]);
      if (!number) {
        return source.Refuse(fmt::format("row {}, column {} is {}, but must be a number", y + 1,
                                         x + 1, DescribeJson(row[x])));
      }
      MAPS_RETURN_IF_ERROR(grid.Append(*number, 0));
    }
  }
  return std::move(grid).Finish(kFormat);
}

// A script's object with the grid under a key of its own choosing.
absl::StatusOr<ImportedMap> ReadWrappedGrid(const Source& source, const Json& root) {
  std::vector<std::string> keys;
  for (auto field = root.begin(); root.is_object() && field != root.end(); ++field) {
    if (IsGrid(*field)) keys.push_back(field.key());
  }
  if (keys.empty()) {
    return source.Refuse(
        "this JSON is neither an array of rows, such as [[0, 1], [1, 0]], nor a "
        "Wayline, Tiled or LDtk map");
  }
  if (keys.size() > 1) {
    return source.Refuse(
        fmt::format("any of {} could be the grid; keep only one", QuotedList(keys)));
  }
  MAPS_ASSIGN_OR_RETURN(ImportedMap imported, ReadJsonGrid(source, root.at(keys[0])));
  imported.rule +=
      fmt::format("{}only the key {} is read", imported.rule.empty() ? "" : "; ", Quoted(keys[0]));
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
  if (IsGrid(root)) return ReadJsonGrid(source, root);
  if (root.contains("jsonVersion") || root.contains("defs") || root.contains("layerInstances")) {
    return ReadLdtk(source, root);
  }
  if (FieldIs(root, "type", "tileset")) return source.Refuse("this is a tileset, not a Tiled map");
  if (root.contains("layers") && (root.contains("tilewidth") || FieldIs(root, "type", "map"))) {
    return ReadTiled(source, root);
  }
  // Read as a bare grid, it would lose its costs and walls.
  if (root.contains("legend")) {
    return source.Refuse(R"(a map with a legend needs "format": "wayline-map")");
  }
  return ReadWrappedGrid(source, root);
}

}  // namespace wayline::maps
