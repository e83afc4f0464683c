// IntGrid layers of LDtk projects: https://ldtk.io/json
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "maps/formats/json/json.h"
#include "maps/formats/ldtk/entities.h"
#include "maps/formats/ldtk/levels.h"
#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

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

absl::Status ReadIntGrid(const Source& source, const Json& root, const LdtkLevel& level,
                         GridMap& map) {
  JsonFields fields(source);
  const Json& values = fields.Array(*level.grid, "intGridCsv");
  const std::map<int, std::string> defined = DefinedValues(fields, root, *level.grid);
  MAPS_RETURN_IF_ERROR(fields.status());
  if (!level.grid->contains("intGridCsv")) {
    return source.Refuse("the layer has no \"intGridCsv\"; save the project with a newer LDtk");
  }
  const Rect& area = level.area;
  if (std::ssize(values) != std::int64_t{area.width} * area.height) {
    return source.Refuse(fmt::format("\"intGridCsv\" has {} values, but the layer is {} x {}",
                                     values.size(), area.width, area.height));
  }
  std::map<std::int64_t, std::uint8_t> ids = {{0, kFloor}};
  for (const auto& [value, name] : defined) {
    MAPS_ASSIGN_OR_RETURN(ids[value], AddValue(source, map, value, name));
  }
  for (int at = 0; at < std::ssize(values); ++at) {
    const std::uint32_t value = fields.Unsigned(values[at], "intGridCsv");
    if (!ids.contains(value)) {
      MAPS_ASSIGN_OR_RETURN(ids[value], AddValue(source, map, value, ""));
    }
    map.cells[map.IndexOf({area.x + at % area.width, area.y + at / area.width, area.floor})] =
        ids[value];
  }
  return fields.status();
}

std::string DescribeLevels(const ReadOptions& options, const LdtkPlan& plan) {
  if (plan.levels.size() == 1) return "level " + Quoted(plan.levels[0].name);
  std::vector<std::string> names(plan.levels.size());
  std::ranges::transform(plan.levels, names.begin(), &LdtkLevel::name);
  return fmt::format("levels {} {}", QuotedList(names),
                     options.arrangement == "floors" ? "as floors" : "side by side");
}

}  // namespace

absl::StatusOr<ImportedMap> ReadLdtk(const Source& source, const Json& root) {
  constexpr std::string_view kFormat = "LDtk";
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(
      kFormat, {Option::kLevel, Option::kLayer, Option::kNoCosts, Option::kLinks}));
  MAPS_ASSIGN_OR_RETURN(const LdtkPlan plan, PlanLevels(source, root));
  GridMap map = OpenMap(plan.width, plan.height, plan.floors);
  map.placement = plan.placement;
  std::ranges::fill(map.cells, kWall);  // Where there is no level.
  for (const LdtkLevel& level : plan.levels) {
    MAPS_RETURN_IF_ERROR(ReadIntGrid(source, root, level, map));
  }
  Remarks remarks;
  const LdtkLevel& first = plan.levels[0];
  remarks.Say(fmt::format("layer {} of {}{}", DescribeJson(first.grid->at("__identifier")),
                          DescribeLevels(source.options(), plan),
                          source.options().blocked ? "" : ", in which every value blocks"));
  remarks.LeaveOut("other IntGrid layers", first.other_grids);
  MAPS_RETURN_IF_ERROR(AddEntityLinks(source, plan, map, remarks));
  return ImportedMap{std::move(map), std::string(kFormat), remarks.Text()};
}

}  // namespace wayline::maps
