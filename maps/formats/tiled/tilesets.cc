#include "maps/formats/tiled/tilesets.h"

#include <cmath>
#include <filesystem>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/tmx.h"

namespace wayline::maps {
namespace {

// XML gives every value as text, and so does a property that the designer left as a string.
void SetTrait(std::string_view name, const Json& value, Traits& traits) {
  const std::string key = Lowercase(name);
  if (key != "collides" && key != "cost") return;
  const std::string text =
      Lowercase(Trim(value.is_string() ? value.get<std::string>() : DescribeJson(value)));
  if (key == "collides") {
    traits.collides = text == "true" || text == "1";
  } else if (!text.empty()) {
    traits.cost = ParseNumber(text).value_or(NAN);
  }
}

}  // namespace

Traits ReadTraits(JsonFields& fields, const Json* properties) {
  Traits traits;
  if (properties == nullptr) return traits;
  for (auto property = properties->begin(); property != properties->end(); ++property) {
    if (properties->is_object()) {
      SetTrait(property.key(), *property, traits);
    } else if (const Json* value = FindField(*property, "value")) {
      SetTrait(fields.String(*property, "name"), *value, traits);
    }
  }
  return traits;
}

absl::StatusOr<Json> LoadTiledFile(const Source& source, std::string_view type,
                                   const std::string& path) {
  MAPS_ASSIGN_OR_RETURN(Source file, source.OpenCompanion(type, path));
  MAPS_RETURN_IF_ERROR(file.DecodeAsText());
  return ParseTiled(file, type);
}

absl::Status Tilesets::Add(const Source& source, const Json& entry, const std::string& folder) {
  JsonFields fields(source);
  Tileset& tileset = by_first_gid_[fields.Int(entry, "firstgid")];
  const std::string path = fields.String(entry, "source", "");
  MAPS_RETURN_IF_ERROR(fields.status());
  if (path.empty()) return ReadTiles(source, entry, tileset);
  if (path.starts_with(":/")) return absl::OkStatus();  // Built into Tiled, for automapping.
  MAPS_ASSIGN_OR_RETURN(const Json json,
                        LoadTiledFile(source, "tileset", std::filesystem::path(folder) / path));
  return ReadTiles(source, json, tileset);
}

absl::Status Tilesets::ReadTiles(const Source& source, const Json& json, Tileset& tileset) {
  JsonFields fields(source);
  tileset.alignment = fields.String(json, "objectalignment", "");
  const auto add = [&](std::int64_t id, const Json* properties) {
    const Traits traits = tileset.tiles[id] = ReadTraits(fields, properties);
    has_collides_ |= traits.collides.value_or(false);
    has_cost_ |= traits.cost.has_value();
  };
  if (const Json* tiles = FindField(json, "tiles"); tiles != nullptr && tiles->is_array()) {
    for (const Json& tile : *tiles) add(fields.Int(tile, "id"), FindField(tile, "properties"));
  }
  const Json& by_id = fields.Object(json, "tileproperties");  // Before Tiled 1.2.
  for (auto tile = by_id.begin(); tile != by_id.end(); ++tile) {
    add(ParseInteger(tile.key()).value_or(-1), &*tile);
  }
  return fields.status();
}

Traits Tilesets::TraitsOf(std::uint32_t gid) const {
  const auto set = by_first_gid_.lower_bound(gid);
  if (set == by_first_gid_.end()) return {};
  const auto tile = set->second.tiles.find(gid - set->first);
  return tile == set->second.tiles.end() ? Traits{} : tile->second;
}

std::string Tilesets::AlignmentOf(std::uint32_t gid) const {
  const auto set = by_first_gid_.lower_bound(gid);
  if (set == by_first_gid_.end() || set->second.alignment == "unspecified") return "";
  return set->second.alignment.substr(0, 20);
}

}  // namespace wayline::maps
