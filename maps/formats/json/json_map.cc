// Tells the JSON formats apart, and reads plain arrays.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "maps/formats/json/json.h"
#include "maps/formats/json/wayline_json.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/number_grid.h"
#include "maps/formats/text/symbol_grid.h"

namespace wayline::maps {
namespace {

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
