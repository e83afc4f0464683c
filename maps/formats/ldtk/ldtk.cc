// IntGrid layers of LDtk projects: https://ldtk.io/json
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "maps/formats/json/json.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

struct LdtkLevel {
  const Json* json;
  std::string name;
  std::string full_name;  // WORLD/LEVEL in a project of several worlds.
  bool placed;            // Linear layouts give their levels no position.
};

std::vector<LdtkLevel> ListLevels(JsonFields& fields, const Json& root) {
  std::vector<LdtkLevel> levels;
  const auto add_world = [&](const Json& world, const std::string& prefix) {
    const bool placed = !fields.String(world, "worldLayout", "").starts_with("Linear");
    for (const Json& level : fields.Array(world, "levels")) {
      const std::string name = fields.String(level, "identifier");
      levels.push_back({&level, name, prefix + name, placed});
    }
  };
  if (root.contains("layerInstances")) {  // A level's own .ldtkl file.
    const std::string name = fields.String(root, "identifier");
    const bool placed = fields.Int(root, "worldX", 0) != -1 || fields.Int(root, "worldY", 0) != -1;
    return {{&root, name, name, placed}};
  }
  add_world(root, "");
  for (const Json& world : fields.Array(root, "worlds")) {
    add_world(world, fields.String(world, "identifier").substr(0, 100) + "/");
  }
  return levels;
}

absl::StatusOr<LdtkLevel> ChooseLevel(const Source& source, const Json& root) {
  JsonFields fields(source);
  const std::vector<LdtkLevel> levels = ListLevels(fields, root);
  MAPS_RETURN_IF_ERROR(fields.status());
  if (levels.empty()) return source.Refuse("the project has no levels");
  const std::string& wanted = source.options().level;
  std::vector<LdtkLevel> matches;
  std::vector<std::string> names;
  for (const LdtkLevel& level : levels) {
    if (wanted.empty() || wanted == level.name || wanted == level.full_name)
      matches.push_back(level);
    names.push_back(level.full_name);
  }
  if (matches.size() == 1) return matches[0];
  return source.Refuse(fmt::format(
      "{}; choose one with --level: {}",
      matches.empty() ? "there is no level " + Quoted(wanted) : "there are several levels",
      QuotedList(names)));
}

absl::StatusOr<const Json*> ChooseIntGrid(const Source& source, const Json& level) {
  const std::vector<std::string>& wanted = source.options().layers;
  if (wanted.size() > 1) return source.Refuse("an LDtk map is read from one --layer only");
  JsonFields fields(source);
  std::vector<const Json*> grids;
  std::vector<const Json*> matches;
  std::vector<std::string> names;
  for (const Json& layer : fields.Array(level, "layerInstances")) {
    if (fields.String(layer, "__type") != "IntGrid") continue;
    grids.push_back(&layer);
    const std::string& name = names.emplace_back(fields.String(layer, "__identifier"));
    if (wanted.empty() ? NamesCollisions(name) : name == wanted[0]) matches.push_back(&layer);
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  if (grids.empty()) return source.Refuse("the level has no IntGrid layer");
  if (matches.size() == 1) return matches[0];
  if (grids.size() == 1 && wanted.empty()) return grids[0];
  return source.Refuse(fmt::format("{}; choose one with --layer: {}",
                                   wanted.empty()
                                       ? "there are several IntGrid layers"
                                       : "there is no IntGrid layer " + Quoted(wanted[0]),
                                   QuotedList(names)));
}

// The names that the project gives to the layer's values.
std::map<int, std::string> DefinedValues(JsonFields& fields, const Json& root, const Json& layer) {
  std::map<int, std::string> names;
  const int uid = fields.Int(layer, "layerDefUid", -1);
  for (const Json& definition : fields.Array(fields.Object(root, "defs"), "layers")) {
    if (fields.Int(definition, "uid") != uid) continue;
    int position = 0;  // Early versions number the values by position.
    for (const Json& value : fields.Array(definition, "intGridValues")) {
      names[fields.Int(value, "value", ++position)] = fields.String(value, "identifier", "");
    }
  }
  return names;
}

absl::StatusOr<std::uint8_t> AddValue(const Source& source, GridMap& map, std::int64_t value,
                                      const std::string& name) {
  if (value < 1 || value > kLastNumberedSymbol) {
    return source.Refuse(
        fmt::format("the IntGrid value {} is outside 1 to {}", value, kLastNumberedSymbol));
  }
  return FindOrAddTerrain(
      source, map, {SymbolForNumber(value), 1, true, name.empty() ? std::to_string(value) : name});
}

absl::StatusOr<GridMap> ReadIntGrid(const Source& source, const Json& root, const Json& layer) {
  JsonFields fields(source);
  const int width = fields.Int(layer, "__cWid");
  const int height = fields.Int(layer, "__cHei");
  const Json& values = fields.Array(layer, "intGridCsv");
  const std::map<int, std::string> defined = DefinedValues(fields, root, layer);
  MAPS_RETURN_IF_ERROR(fields.status());
  MAPS_RETURN_IF_ERROR(source.CheckSize(width, height));
  if (!layer.contains("intGridCsv")) {
    return source.Refuse("the layer has no \"intGridCsv\"; save the project with a newer LDtk");
  }
  if (std::ssize(values) != std::int64_t{width} * height) {
    return source.Refuse(fmt::format("\"intGridCsv\" has {} values, but the layer is {} x {}",
                                     values.size(), width, height));
  }
  GridMap map = OpenMap(width, height);
  std::map<std::int64_t, std::uint8_t> ids = {{0, kFloor}};
  for (const auto& [value, name] : defined) {
    MAPS_ASSIGN_OR_RETURN(ids[value], AddValue(source, map, value, name));
  }
  for (size_t at = 0; at < values.size(); ++at) {
    const std::uint32_t value = fields.Unsigned(values[at], "intGridCsv");
    if (!ids.contains(value)) {
      MAPS_ASSIGN_OR_RETURN(ids[value], AddValue(source, map, value, ""));
    }
    map.cells[at] = ids[value];
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  return map;
}

}  // namespace

absl::StatusOr<ImportedMap> ReadLdtk(const Source& source, const Json& root) {
  constexpr std::string_view kFormat = "LDtk";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(kFormat, {Option::kLevel, Option::kLayer}));
  MAPS_ASSIGN_OR_RETURN(const LdtkLevel level, ChooseLevel(source, root));
  JsonFields fields(source);
  Json external;
  const std::string path = fields.String(*level.json, "externalRelPath", "");
  if (!path.empty() && FindField(*level.json, "layerInstances") == nullptr) {
    MAPS_ASSIGN_OR_RETURN(Source file, source.OpenCompanion("level", path));
    MAPS_RETURN_IF_ERROR(file.DecodeAsText());
    MAPS_ASSIGN_OR_RETURN(external, ParseJson(file));
  }
  MAPS_ASSIGN_OR_RETURN(const Json* layer,
                        ChooseIntGrid(source, external.is_null() ? *level.json : external));
  MAPS_ASSIGN_OR_RETURN(GridMap map, ReadIntGrid(source, root, *layer));
  const auto origin = [&](const char* in_world, const char* offset) {
    return (level.placed ? fields.Number(*level.json, in_world, 0) : 0) +
           fields.Number(*layer, offset, 0);
  };
  map.placement = {fields.Number(*layer, "__gridSize"), origin("worldX", "__pxTotalOffsetX"),
                   origin("worldY", "__pxTotalOffsetY")};
  std::string rule = fmt::format(
      "layer {} of level {}{}", Quoted(fields.String(*layer, "__identifier")),
      Quoted(level.full_name), source.options().blocked ? "" : ", in which every value blocks");
  MAPS_RETURN_IF_ERROR(fields.status());
  return ImportedMap{std::move(map), std::string(kFormat), std::move(rule)};
}

}  // namespace wayline::maps
