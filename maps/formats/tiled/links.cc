#include "maps/formats/tiled/links.h"

#include <fmt/format.h>

#include <cmath>

#include "maps/formats/link_fields.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

// The id that a property of the type "object" holds; 0 if it is unset or of another type.
int TargetOf(JsonFields& fields, const Json& property) {
  const Json* value = FindField(property, "value");
  if (value == nullptr || fields.String(property, "type", "") != "object") return 0;
  if (!value->is_string()) return fields.Int(property, "value");
  return static_cast<int>(ParseInteger(Trim(value->get_ref<const std::string&>())).value_or(0));
}

}  // namespace

absl::StatusOr<Link> TiledLinks::DescribeLink(const TiledLayer& layer, const Json& json,
                                              const TiledObject& object) const {
  const Traits& traits = object.traits;
  if (traits.two_way == Answer::kUnclear) {
    return RefuseIn(source_, layer, json, "a two_way property is neither true nor false");
  }
  const double size = traits.max_size.value_or(0);
  if (!(size >= 0 && size <= 1e6 && size == std::floor(size))) {
    return RefuseIn(source_, layer, json, "a max_size property is no whole number from 0");
  }
  return Link{.name = object.name.empty() ? fmt::format("link-{}", object.id) : object.name,
              .cost = source_.options().no_costs ? 1 : traits.cost.value_or(1),
              .two_way = traits.two_way == Answer::kYes,
              .kind = traits.kind.value_or(traits.class_name),
              .max_size = static_cast<int>(size)};
}

absl::StatusOr<bool> TiledLinks::Add(const TiledLayer& layer, const Json& json,
                                     const TiledObject& object, Cell cell) {
  cells_[object.id] = cell;
  const Json* properties = FindField(json, "properties");
  if (properties == nullptr || !properties->is_array()) return false;
  JsonFields fields(source_);
  const size_t before = references_.size();
  for (const Json& property : *properties) {
    if (fields.String(property, "type", "") != "object") continue;
    const std::string name = fields.String(property, "name");
    property_names_.insert(name);
    const int target = TargetOf(fields, property);
    if (target == 0) continue;
    if (!IsLinkField(source_.options(), name)) {
      ++passed_over_;
      continue;
    }
    MAPS_RETURN_IF_ERROR(CheckLinkCount(source_, references_.size() + 1));
    MAPS_ASSIGN_OR_RETURN(Link link, DescribeLink(layer, json, object));
    link.from = cell;
    references_.push_back({std::move(link), target});
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  return references_.size() > before;
}

absl::Status TiledLinks::Finish(GridMap& map, Remarks& remarks) && {
  UniqueNames names;
  for (auto& [link, target] : references_) {
    const auto found = cells_.find(target);
    if (found == cells_.end()) {
      remarks.LeaveOut("references to objects that do not exist");
      continue;
    }
    link.name = names.Take(link.name);
    link.to = found->second;
    map.links.push_back(std::move(link));
  }
  if (!map.links.empty()) remarks.Say("objects that refer to others are links");
  remarks.LeaveOut("other references between objects", passed_over_);
  return CheckLinks(source_, map, property_names_);
}

}  // namespace wayline::maps
