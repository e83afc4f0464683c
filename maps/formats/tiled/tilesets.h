#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// The top four bits of a Tiled tile id flip and turn the tile.
inline constexpr std::uint32_t kTileIdMask = 0x0FFF'FFFF;

// What the custom properties of a tile, object or layer say about movement.
struct Traits {
  std::optional<bool> collides;
  std::optional<double> cost;  // NaN if the property is no number.

  // These, with `inherited` filling in what they leave unsaid.
  Traits Over(const Traits& inherited) const {
    return {collides ? collides : inherited.collides, cost ? cost : inherited.cost};
  }
};

// From a "properties" field, in Tiled's present form or the one before 1.2; it may be nullptr.
Traits ReadTraits(JsonFields& fields, const Json* properties);

// The tilesets of a map or template.
class Tilesets {
 public:
  // `entry` is a tileset, or refers to one by a path from `folder`. Fails with kNotFound if that
  // file is missing, and then counts it as a tileset without properties.
  absl::Status Add(const Source& source, const Json& entry, const std::string& folder = "");

  Traits TraitsOf(std::uint32_t gid) const;
  // Which point of a tile object its position gives, such as "topleft"; "" for the default.
  std::string AlignmentOf(std::uint32_t gid) const;

  // Whether any tile collides or has a cost.
  bool has_collides() const { return has_collides_; }
  bool has_cost() const { return has_cost_; }

 private:
  struct Tileset {
    std::string alignment;
    std::map<std::int64_t, Traits> tiles;
  };

  absl::Status ReadTiles(const Source& source, const Json& json, Tileset& tileset);

  // Descending, so that lower_bound finds the tileset of a tile.
  std::map<std::int64_t, Tileset, std::greater<>> by_first_gid_;
  bool has_collides_ = false;
  bool has_cost_ = false;
};

// Opens and parses a tileset or a template.
absl::StatusOr<Json> LoadTiledFile(const Source& source, std::string_view type,
                                   const std::string& path);

}  // namespace wayline::maps
