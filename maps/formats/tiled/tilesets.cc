#include "maps/formats/tiled/tilesets.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/projection.h"
#include "maps/formats/tiled/tmx.h"

namespace wayline::maps {
namespace {

// Shapes drawn by hand overhang their tile a little, and are not meant to touch the next cell.
void TrimOverhang(Shape& shape, Point size) {
  const auto trim = [](double& value, double side) {
    const double inset = side / 1024;  // Keeps a line along the border on its own tile.
    if (value > -side / 8 && value < side * 9 / 8) value = std::clamp(value, inset, side - inset);
  };
  for (Point& point : shape.points) {
    trim(point.x, size.x);
    trim(point.y, size.y);
  }
}

// `grid` is the tileset's. If it is isometric, shapes are drawn on a diamond at the tile's foot.
std::vector<Collider> ReadColliders(JsonFields& fields, const Json& tile, const Json& grid,
                                    Point size) {
  Transform slant;
  Transform to_foot;
  if (fields.String(grid, "orientation", "") == "isometric") {
    const Point diamond{fields.Number(grid, "width"), fields.Number(grid, "height")};
    slant = Projection::IsometricSlant(diamond);
    to_foot = Transform::Move(diamond.x / 2, size.y - diamond.y);
  }
  std::vector<Collider> colliders;
  for (const Json& json : fields.Array(fields.Object(tile, "objectgroup"), "objects")) {
    const ObjectFields object(fields, json, json);
    const std::optional<Shape> shape = object.ReadShape();
    if (!shape) continue;
    Shape placed = shape->Moved(slant.Then(Transform::Clockwise(object.Number("rotation")))
                                    .Then({slant({object.Number("x"), object.Number("y")})})
                                    .Then(to_foot));
    TrimOverhang(placed, size);
    colliders.push_back({std::move(placed), ReadTraits(fields, json)});
  }
  return colliders;
}

// The first of the keys that gives a length, or else `fallback`.
double LengthOf(JsonFields& fields, const Json& json, std::initializer_list<const char*> keys,
                double fallback) {
  for (const char* key : keys) {
    if (const double length = fields.Number(json, key, 0); length > 0) return length;
  }
  return fallback;
}

}  // namespace

DrawnTile::DrawnTile(const Tile& tile, std::uint32_t gid, Point stretched, bool on_hexes)
    : size(stretched) {
  const auto bit = [&](int position) { return (gid >> position & 1) != 0; };
  const Transform stretch = Transform::Scale(size.x / tile.size.x, size.y / tile.size.y);
  offset = stretch(tile.offset);
  from_picture = stretch.Then(Transform::Move(-size.x / 2, -size.y / 2));
  if (bit(29) && !on_hexes) {
    from_picture = from_picture.Then(Transform::SwapAxes());
    size = {size.y, size.x};
  }
  from_picture = from_picture.Then(Transform::Scale(bit(31) ? -1 : 1, bit(30) ? -1 : 1));
  if (on_hexes) {
    from_picture =
        from_picture.Then(Transform::Clockwise((bit(29) ? 60 : 0) + (bit(28) ? 120 : 0)));
  }
  from_picture = from_picture.Then(Transform::Move(size.x / 2, size.y / 2));
}

absl::StatusOr<Json> LoadTiledFile(const Source& source, std::string_view type,
                                   const std::string& path) {
  MAPS_ASSIGN_OR_RETURN(Source file, source.OpenCompanion(type, path));
  MAPS_RETURN_IF_ERROR(file.DecodeAsText());
  return ParseTiled(file, type);
}

absl::Status Tilesets::Add(const Source& source, const Json& entry, const std::string& folder) {
  JsonFields fields(source);
  Tileset& tileset = by_first_gid_[fields.Int(entry, "firstgid")] = {unknown_};
  const std::string path = fields.String(entry, "source", "");
  MAPS_RETURN_IF_ERROR(fields.status());
  if (path.empty()) return ReadTiles(source, entry, tileset);
  if (path.starts_with(":/")) return absl::OkStatus();  // Built into Tiled, for automapping.
  MAPS_ASSIGN_OR_RETURN(const Json json,
                        LoadTiledFile(source, "tileset", std::filesystem::path(folder) / path));
  return ReadTiles(source, json, tileset);
}

absl::Status Tilesets::ReadTiles(const Source& source, const Json& json, Tileset& tileset) const {
  JsonFields fields(source);
  Tile& plain = tileset.plain;
  plain.size = {LengthOf(fields, json, {"tilewidth"}, unknown_.size.x),
                LengthOf(fields, json, {"tileheight"}, unknown_.size.y)};
  const Json& offset = fields.Object(json, "tileoffset");
  plain.offset = {fields.Number(offset, "x", 0), fields.Number(offset, "y", 0)};
  plain.fits_cell = fields.String(json, "tilerendersize", "") == "grid";
  plain.alignment = fields.String(json, "objectalignment", "").substr(0, 20);
  if (plain.alignment == "unspecified") plain.alignment.clear();

  // Before Tiled 1.2 "tiles" is an object with the ids as keys, and the properties stand apart.
  if (const Json* tiles = FindField(json, "tiles"); tiles != nullptr && tiles->is_structured()) {
    for (auto entry = tiles->begin(); entry != tiles->end(); ++entry) {
      const std::int64_t id =
          tiles->is_object() ? ParseInteger(entry.key()).value_or(-1) : fields.Int(*entry, "id");
      Tile& tile = tileset.tiles[id] = plain;
      tile.traits = ReadTraits(fields, *entry);
      tile.size = {LengthOf(fields, *entry, {"width", "imagewidth"}, plain.size.x),
                   LengthOf(fields, *entry, {"height", "imageheight"}, plain.size.y)};
      tile.colliders = ReadColliders(fields, *entry, fields.Object(json, "grid"), tile.size);
    }
  }
  const Json& by_id = fields.Object(json, "tileproperties");
  for (auto entry = by_id.begin(); entry != by_id.end(); ++entry) {
    Tile& tile = tileset.tiles.emplace(ParseInteger(entry.key()).value_or(-1), plain).first->second;
    tile.traits = ReadProperties(fields, &*entry).Over(tile.traits);
  }
  return fields.status();
}

const Tile& Tilesets::Find(std::uint32_t gid) const {
  const auto later = by_first_gid_.upper_bound(gid & kTileIdMask);
  if (later == by_first_gid_.begin()) return unknown_;
  const auto& [first_gid, tileset] = *std::prev(later);
  const auto tile = tileset.tiles.find((gid & kTileIdMask) - first_gid);
  return tile == tileset.tiles.end() ? tileset.plain : tile->second;
}

std::vector<const Tile*> Tilesets::DescribedTiles() const {
  std::vector<const Tile*> tiles;
  for (const auto& [first_gid, tileset] : by_first_gid_) {
    for (const auto& [id, tile] : tileset.tiles) tiles.push_back(&tile);
  }
  return tiles;
}

}  // namespace wayline::maps
