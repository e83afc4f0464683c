#include "maps/formats/ldtk/levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr size_t kMaxLevels = 4096;

struct ListedLevel {
  const Json* json;
  std::string world;  // With a slash after it, in a project of several worlds.
  std::string name;
  std::string layout;  // A linear one gives its levels no position.
};

std::vector<ListedLevel> ListLevels(JsonFields& fields, const Json& root) {
  if (root.contains("layerInstances")) {  // A level's own .ldtkl file.
    const bool placed = fields.Int(root, "worldX", 0) != -1 || fields.Int(root, "worldY", 0) != -1;
    return {{&root, "", fields.String(root, "identifier"), placed ? "Free" : "LinearHorizontal"}};
  }
  std::vector<ListedLevel> levels;
  const auto add_world = [&](const Json& world, const std::string& prefix) {
    const std::string layout = fields.String(world, "worldLayout", "").substr(0, 100);
    for (const Json& level : fields.Array(world, "levels")) {
      levels.push_back({&level, prefix, fields.String(level, "identifier"), layout});
    }
  };
  add_world(root, "");
  for (const Json& world : fields.Array(root, "worlds")) {
    add_world(world, fields.String(world, "identifier").substr(0, 100) + "/");
  }
  return levels;
}

absl::StatusOr<std::vector<ListedLevel>> ChooseLevels(const Source& source, const Json& root) {
  JsonFields fields(source);
  const std::vector<ListedLevel> levels = ListLevels(fields, root);
  MAPS_RETURN_IF_ERROR(fields.status());
  if (levels.empty()) return source.Refuse("the project has no levels");
  const auto refuse = [&](std::string_view cause) {
    std::vector<std::string> names(levels.size());
    std::ranges::transform(levels, names.begin(),
                           [](const ListedLevel& level) { return level.world + level.name; });
    return source.Refuse(fmt::format("{}; choose one with --level: {}", cause, QuotedList(names)));
  };
  const ReadOptions& options = source.options();
  std::vector<ListedLevel> chosen;
  for (const std::string& wanted : options.levels) {
    const auto matches = [&](const ListedLevel& level) {
      return wanted == level.name || wanted == level.world + level.name;
    };
    const auto count = std::ranges::count_if(levels, matches);
    if (count == 0) return refuse("there is no level " + Quoted(wanted));
    if (count > 1) return refuse("there are several levels " + Quoted(wanted));
    chosen.push_back(*std::ranges::find_if(levels, matches));
  }
  if (chosen.empty()) chosen = levels;
  if (chosen.size() > 1 && options.arrangement.empty()) {
    return refuse("there are several levels, which --levels floors or --levels side-by-side joins");
  }
  if (chosen.size() <= kMaxLevels) return chosen;
  return source.Refuse(fmt::format("past the limit of {} levels", kMaxLevels));
}

absl::StatusOr<const Json*> ChooseIntGrid(const Source& source, LdtkLevel& level) {
  const std::vector<std::string>& wanted = source.options().layers;
  if (wanted.size() > 1) return source.Refuse("an LDtk map is read from one --layer only");
  JsonFields fields(source);
  std::vector<const Json*> grids;
  std::vector<const Json*> matches;
  std::vector<std::string> names;
  for (const Json& layer : fields.Array(*level.json, "layerInstances")) {
    if (fields.String(layer, "__type") != "IntGrid") continue;
    grids.push_back(&layer);
    const std::string& name = names.emplace_back(fields.String(layer, "__identifier"));
    if (wanted.empty() ? NamesCollisions(name) : name == wanted[0]) matches.push_back(&layer);
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  if (grids.empty()) return source.Refuse("the level has no IntGrid layer");
  level.other_grids = static_cast<int>(grids.size()) - 1;
  if (matches.size() == 1) return matches[0];
  if (grids.size() == 1 && wanted.empty()) return grids[0];
  return source.Refuse(fmt::format("{}; choose one with --layer: {}",
                                   wanted.empty()
                                       ? "there are several IntGrid layers"
                                       : "there is no IntGrid layer " + Quoted(wanted[0]),
                                   QuotedList(names)));
}

// `next` is where a linear layout puts this level, and is moved past it.
absl::StatusOr<LdtkLevel> OpenLevel(const Source& source, const ListedLevel& listed, Point& next) {
  JsonFields fields(source);
  LdtkLevel level{.name = listed.world + listed.name, .json = listed.json};
  const std::string path = fields.String(*listed.json, "externalRelPath", "");
  if (!path.empty() && FindField(*listed.json, "layerInstances") == nullptr) {
    MAPS_ASSIGN_OR_RETURN(Source file, source.OpenCompanion("level", path));
    MAPS_RETURN_IF_ERROR(file.DecodeAsText());
    MAPS_ASSIGN_OR_RETURN(Json json, ParseJson(file));
    level.own_file = std::make_unique<Json>(std::move(json));
    level.json = level.own_file.get();
  }
  MAPS_ASSIGN_OR_RETURN(level.grid, ChooseIntGrid(source, level));
  const Json& grid = *level.grid;
  level.area = {.width = fields.Int(grid, "__cWid"), .height = fields.Int(grid, "__cHei")};
  level.cell_size = fields.Number(grid, "__gridSize");
  level.offset = {fields.Number(grid, "__pxTotalOffsetX", 0),
                  fields.Number(grid, "__pxTotalOffsetY", 0)};
  level.depth = fields.Int(*listed.json, "worldDepth", 0);
  const Point corner = listed.layout.starts_with("Linear")
                           ? next
                           : Point{fields.Number(*listed.json, "worldX", 0),
                                   fields.Number(*listed.json, "worldY", 0)};
  level.origin = {corner.x + level.offset.x, corner.y + level.offset.y};
  if (listed.layout == "LinearVertical") {
    next.y += level.area.height * level.cell_size;
  } else {
    next.x += level.area.width * level.cell_size;
  }
  if (level.cell_size <= 0) fields.Fail("\"__gridSize\" must be above 0");
  MAPS_RETURN_IF_ERROR(fields.status());
  MAPS_RETURN_IF_ERROR(source.CheckSize(level.area.width, level.area.height));
  return level;
}

absl::Status ArrangeAsFloors(const Source& source, LdtkPlan& plan) {
  const LdtkLevel& first = plan.levels[0];
  plan.width = first.area.width;
  plan.height = first.area.height;
  plan.floors = 0;
  for (LdtkLevel& level : plan.levels) {
    level.area.floor = plan.floors++;
    if (level.area.width == plan.width && level.area.height == plan.height) continue;
    return source.Refuse(fmt::format(
        "the size of level {} is {} x {}, but that of {} is {} x {}; floors have one size, so "
        "choose with --level, or give --levels side-by-side",
        Quoted(level.name), level.area.width, level.area.height, Quoted(first.name), plan.width,
        plan.height));
  }
  return absl::OkStatus();
}

bool Overlap(const Rect& a, const Rect& b) {
  return a.floor == b.floor && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
         b.y < a.y + a.height;
}

// As in the editor's world view, where each depth in use is a floor.
absl::Status ArrangeSideBySide(const Source& source, LdtkPlan& plan) {
  Placement& placement = plan.placement;
  std::set<int> depths;
  for (const LdtkLevel& level : plan.levels) {
    placement.origin_x = std::min(placement.origin_x, level.origin.x);
    placement.origin_y = std::min(placement.origin_y, level.origin.y);
    depths.insert(level.depth);
  }
  plan.floors = static_cast<int>(depths.size());
  for (LdtkLevel& level : plan.levels) {
    const double x = (level.origin.x - placement.origin_x) / placement.cell_size;
    const double y = (level.origin.y - placement.origin_y) / placement.cell_size;
    if (level.cell_size != placement.cell_size || x != std::floor(x) || y != std::floor(y)) {
      return source.Refuse(
          fmt::format("the cells of level {} do not line up with the others'", Quoted(level.name)));
    }
    Rect& area = level.area;
    area.x = static_cast<int>(std::min(x, 1e9));
    area.y = static_cast<int>(std::min(y, 1e9));
    area.floor = static_cast<int>(std::distance(depths.begin(), depths.find(level.depth)));
    plan.width = std::max(plan.width, area.x + area.width);
    plan.height = std::max(plan.height, area.y + area.height);
    MAPS_RETURN_IF_ERROR(source.CheckSize(plan.width, plan.height));
    for (const LdtkLevel* earlier = plan.levels.data(); earlier != &level; ++earlier) {
      if (!Overlap(earlier->area, area)) continue;
      return source.Refuse(fmt::format("the levels {} and {} overlap; choose with --level",
                                       Quoted(earlier->name), Quoted(level.name)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LdtkPlan> PlanLevels(const Source& source, const Json& root) {
  MAPS_ASSIGN_OR_RETURN(const std::vector<ListedLevel> chosen, ChooseLevels(source, root));
  LdtkPlan plan;
  Point next;
  for (const ListedLevel& listed : chosen) {
    MAPS_ASSIGN_OR_RETURN(LdtkLevel level, OpenLevel(source, listed, next));
    plan.levels.push_back(std::move(level));
  }
  const LdtkLevel& first = plan.levels[0];
  plan.placement = {first.cell_size, first.origin.x, first.origin.y};
  MAPS_RETURN_IF_ERROR(source.options().arrangement == "side-by-side"
                           ? ArrangeSideBySide(source, plan)
                           : ArrangeAsFloors(source, plan));
  MAPS_RETURN_IF_ERROR(source.CheckFloors(plan.width, plan.height, plan.floors));
  return plan;
}

}  // namespace wayline::maps
