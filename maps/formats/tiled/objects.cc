#include "maps/formats/tiled/objects.h"

#include <filesystem>

#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

std::vector<Point> BoxCorners(Point top_left, Point size) {
  const auto [x, y] = top_left;
  return {{x, y}, {x + size.x, y}, {x + size.x, y + size.y}, {x, y + size.y}};
}

// The top left of a tile object, seen from its position, which by default is its bottom left.
Point AlignedCorner(std::string_view alignment, Point size) {
  if (alignment.empty()) alignment = "bottomleft";
  const double across = alignment.ends_with("left") ? 0 : alignment.ends_with("right") ? 1 : 0.5;
  const double down = alignment.starts_with("top") ? 0 : alignment.starts_with("bottom") ? 1 : 0.5;
  return {-across * size.x, -down * size.y};
}

}  // namespace

absl::StatusOr<const TiledObjectReader::Template*> TiledObjectReader::LoadTemplate(
    const std::string& path) {
  const auto [entry, added] = templates_.try_emplace(path);
  Template& loaded = entry->second;
  if (!added || path.empty()) return &loaded;
  MAPS_ASSIGN_OR_RETURN(const Json json, LoadTiledFile(source_, "template", path));
  JsonFields fields(source_);
  loaded.object = fields.Object(json, "object");
  loaded.traits = ReadTraits(fields, FindField(loaded.object, "properties"));
  MAPS_RETURN_IF_ERROR(fields.status());
  if (const Json* tileset = FindField(json, "tileset")) {
    const std::string folder = std::filesystem::path(path).parent_path();
    MAPS_RETURN_IF_ERROR(loaded.tilesets.Add(source_, *tileset, folder));
  }
  return &loaded;
}

// An isometric map measures both axes in tile heights, and turns its objects as seen on screen.
Transform TiledObjectReader::ToCells(Point position, double rotation) const {
  const auto [isometric, tile_width, tile_height] = projection_;
  Transform turn = Transform::Clockwise(rotation);
  if (isometric && rotation != 0) {
    const double slant = tile_width / tile_height;
    const Transform to_screen{{}, {slant, 1}, {-slant, 1}};
    turn = to_screen.Then(turn).Then(to_screen.Inverse());
  }
  const Transform scale{{}, {1 / (isometric ? tile_height : tile_width), 0}, {0, 1 / tile_height}};
  return turn.Then({position}).Then(scale);
}

absl::StatusOr<TiledObject> TiledObjectReader::Read(const Json& object, Point offset) {
  JsonFields fields(source_);
  MAPS_ASSIGN_OR_RETURN(const Template* base, LoadTemplate(fields.String(object, "template", "")));
  const auto holder = [&](const char* key) -> const Json& {
    return FindField(object, key) != nullptr ? object : base->object;
  };
  const auto number = [&](const char* key, double fallback = 0) {
    return fields.Number(holder(key), key, fallback);
  };
  const auto has = [&](const char* key) {
    const Json* value = FindField(holder(key), key);
    return value != nullptr && !(value->is_boolean() && !value->get<bool>());
  };

  Traits traits = ReadTraits(fields, FindField(object, "properties")).Over(base->traits);
  Shape shape{.to_cells =
                  ToCells({number("x") + offset.x, number("y") + offset.y}, number("rotation"))};
  if (has("gid")) {
    const Tilesets& tilesets = &holder("gid") == &object ? tilesets_ : base->tilesets;
    const std::uint32_t gid = fields.Unsigned(holder("gid").at("gid"), "gid") & kTileIdMask;
    traits = traits.Over(tilesets.TraitsOf(gid));
    const Point size{number("width", projection_.tile_width),
                     number("height", projection_.tile_height)};
    // On an isometric map the picture stands upright, on the cell whose near corner it touches.
    const double side = projection_.tile_height;
    shape.corners = projection_.isometric
                        ? BoxCorners({-side, -side}, {side, side})
                        : BoxCorners(AlignedCorner(tilesets.AlignmentOf(gid), size), size);
  } else if (has("polygon")) {
    for (const Json& point : fields.Array(holder("polygon"), "polygon")) {
      shape.corners.push_back({fields.Number(point, "x"), fields.Number(point, "y")});
    }
  } else if (const Point size{number("width"), number("height")};
             size.x != 0 && size.y != 0 && !has("point") && !has("polyline") && !has("text")) {
    shape.corners = BoxCorners({}, size);
    if (has("ellipse")) shape.kind = Shape::Kind::kEllipse;
    if (has("capsule")) shape.kind = Shape::Kind::kCapsule;
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  if (shape.corners.empty()) return TiledObject{traits};
  return TiledObject{traits, std::move(shape)};
}

}  // namespace wayline::maps
