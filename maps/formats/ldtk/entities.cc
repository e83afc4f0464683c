#include "maps/formats/ldtk/entities.h"

#include <map>
#include <set>

#include "maps/formats/lattice.h"
#include "maps/formats/link_fields.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

struct Entity {
  const Json* json;
  std::string iid;
  Cell cell;
};

// The cell that holds the entity's centre. Its "px" is where its pivot is, within its own layer.
Cell CellOfEntity(JsonFields& fields, const LdtkLevel& level, const Json& layer,
                  const Json& entity) {
  const auto centre = [&](size_t axis, const char* size, const char* offset) {
    const auto part = [&](const char* key) {
      const Json& pair = fields.Array(entity, key);
      return axis < pair.size() && pair[axis].is_number() ? pair[axis].get<double>() : 0;
    };
    return part("px") + (0.5 - part("__pivot")) * fields.Number(entity, size, 0) +
           fields.Number(layer, offset, 0);
  };
  const Cell cell = Lattice().CellAt(
      {(centre(0, "width", "__pxTotalOffsetX") - level.offset.x) / level.cell_size,
       (centre(1, "height", "__pxTotalOffsetY") - level.offset.y) / level.cell_size});
  return {level.area.x + cell.x, level.area.y + cell.y, level.area.floor};
}

std::vector<Entity> ListEntities(JsonFields& fields, const LdtkPlan& plan) {
  std::vector<Entity> entities;
  for (const LdtkLevel& level : plan.levels) {
    for (const Json& layer : fields.Array(*level.json, "layerInstances")) {
      for (const Json& entity : fields.Array(layer, "entityInstances")) {
        entities.push_back({&entity, fields.String(entity, "iid", ""),
                            CellOfEntity(fields, level, layer, entity)});
      }
    }
  }
  return entities;
}

// What the entity's own fields say of the links that start at it.
Link LinkFrom(JsonFields& fields, const Entity& entity, bool no_costs) {
  Json values = Json::object();
  for (const Json& field : fields.Array(*entity.json, "fieldInstances")) {
    const Json* value = FindField(field, "__value");
    if (value == nullptr || value->is_structured()) continue;
    std::string key = Lowercase(fields.String(field, "__identifier"));
    std::erase(key, '_');  // two_way or twoWay.
    values[key] = *value;
  }
  const std::string type = ToLabel(fields.String(*entity.json, "__identifier"));
  const std::string name = ToLabel(fields.String(values, "name", ""));
  return {.name = name.empty() ? ToLabel(type + "-" + entity.iid.substr(0, 8)) : name,
          .from = entity.cell,
          .cost = no_costs ? 1 : fields.Number(values, "cost", 1),
          .two_way = fields.Bool(values, "twoway", false),
          .kind = ToLabel(fields.String(values, "kind", type)),
          .max_size = fields.Int(values, "maxsize", 0)};
}

// The entities that a field of one reference, or of an array of them, points to.
std::vector<std::string> TargetsOf(JsonFields& fields, const Json& field) {
  const Json* value = FindField(field, "__value");
  if (value == nullptr) return {};
  if (!value->is_array()) return {fields.String(*value, "entityIid")};
  std::vector<std::string> targets;
  for (const Json& item : *value) {
    if (!item.is_null()) targets.push_back(fields.String(item, "entityIid"));
  }
  return targets;
}

}  // namespace

absl::Status AddEntityLinks(const Source& source, const LdtkPlan& plan, GridMap& map,
                            Remarks& remarks) {
  const ReadOptions& options = source.options();
  const bool asked = !options.arrangement.empty() || !options.link_fields.empty();
  JsonFields fields(source);
  const std::vector<Entity> entities = ListEntities(fields, plan);
  std::map<std::string, const Entity*> by_iid;
  for (const Entity& entity : entities) by_iid[entity.iid] = &entity;

  std::set<std::string> field_names;
  std::set<const Entity*> linked;
  UniqueNames names;
  for (const Entity& entity : entities) {
    std::vector<const Entity*> targets;
    for (const Json& field : fields.Array(*entity.json, "fieldInstances")) {
      if (!IsOneOf(fields.String(field, "__type"), {"EntityRef", "Array<EntityRef>"})) continue;
      const std::string name = fields.String(field, "__identifier");
      field_names.insert(name);
      for (const std::string& iid : TargetsOf(fields, field)) {
        if (!asked || !IsLinkField(options, name)) {
          remarks.LeaveOut("references that --link-field could make links");
        } else if (const auto target = by_iid.find(iid); target != by_iid.end()) {
          targets.push_back(target->second);
        } else {
          remarks.LeaveOut("references to entities on other levels");
        }
      }
    }
    if (targets.empty()) continue;
    MAPS_RETURN_IF_ERROR(CheckLinkCount(source, map.links.size() + targets.size()));
    const Link model = LinkFrom(fields, entity, options.no_costs);
    for (const Entity* target : targets) {
      Link& link = map.links.emplace_back(model);
      link.name = names.Take(model.name);
      link.to = target->cell;
      linked.insert({&entity, target});
    }
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  if (!map.links.empty()) remarks.Say("references between entities are links");
  remarks.LeaveOut("entities, which do not block", std::ssize(entities) - std::ssize(linked));
  return CheckLinks(source, map, field_names);
}

}  // namespace wayline::maps
