#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/tiled/shapes.h"
#include "maps/formats/tiled/traits.h"

namespace wayline::maps {

// The top four bits of a Tiled tile id flip and turn the tile.
inline constexpr std::uint32_t kTileIdMask = 0x0FFF'FFFF;

// A shape from Tiled's collision editor.
struct Collider {
  Shape shape;
  Traits traits;
};

struct Tile {
  Traits traits;
  std::vector<Collider> colliders;  // In the picture's pixels, from its top left.
  Point size;                       // Of the picture.
  Point offset;                     // By which it is drawn aside.
  bool fits_cell = false;           // Whether a tile layer draws it at the size of a cell.
  // Which point of a tile object its position gives, such as "topleft"; "" for the default.
  std::string alignment;
};

// A tile's picture as it is drawn.
struct DrawnTile {
  // Stretches the picture to `stretched`, and flips it by the top bits of `gid`.
  DrawnTile(const Tile& tile, std::uint32_t gid, Point stretched, bool on_hexes);

  Point size;
  Point offset;
  Transform from_picture;  // To the screen, with the box of `size` at the origin; without `offset`.
};

// The tilesets of a map or template.
class Tilesets {
 public:
  // A tile that states no size has that of the map's cells.
  explicit Tilesets(Point cell_size) : unknown_{.size = cell_size} {}

  // `entry` is a tileset, or refers to one by a path from `folder`. Fails with kNotFound if that
  // file is missing, and then counts it as a tileset without properties.
  absl::Status Add(const Source& source, const Json& entry, const std::string& folder = "");

  const Tile& Find(std::uint32_t gid) const;

  // The tiles that have a class, properties or shapes of their own, in order of id.
  std::vector<const Tile*> DescribedTiles() const;

 private:
  struct Tileset {
    Tile plain;
    std::map<std::int64_t, Tile> tiles;
  };

  absl::Status ReadTiles(const Source& source, const Json& json, Tileset& tileset) const;

  Tile unknown_;
  std::map<std::int64_t, Tileset> by_first_gid_;
};

// Opens and parses a tileset or a template.
absl::StatusOr<Json> LoadTiledFile(const Source& source, std::string_view type,
                                   const std::string& path);

}  // namespace wayline::maps
