#include "maps/formats/tiled/objects.h"

#include <filesystem>

#include "maps/formats/status_macros.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

// The top left of a tile object, seen from its position.
Point AlignedCorner(std::string_view alignment, Point size) {
  const double across = alignment.ends_with("left") ? 0 : alignment.ends_with("right") ? 1 : 0.5;
  const double down = alignment.starts_with("top") ? 0 : alignment.starts_with("bottom") ? 1 : 0.5;
  return {-across * size.x, -down * size.y};
}

}  // namespace

absl::StatusOr<const TiledObjectReader::Template*> TiledObjectReader::LoadTemplate(
    const std::string& path) {
  if (const auto known = templates_.find(path); known != templates_.end()) return &known->second;
  Template loaded{Tilesets(projection_.tile_size())};
  if (!path.empty()) {
    MAPS_ASSIGN_OR_RETURN(const Json json, LoadTiledFile(source_, "template", path));
    JsonFields fields(source_);
    loaded.object = fields.Object(json, "object");
    loaded.name = ToLabel(fields.String(loaded.object, "name", ""));
    loaded.traits = ReadTraits(fields, loaded.object);
    MAPS_RETURN_IF_ERROR(fields.status());
    if (const Json* tileset = FindField(json, "tileset")) {
      const std::string folder = std::filesystem::path(path).parent_path();
      MAPS_RETURN_IF_ERROR(loaded.tilesets.Add(source_, *tileset, folder));
    }
  }
  return &templates_.emplace(path, std::move(loaded)).first->second;
}

void TiledObjectReader::AddTile(const Tile& tile, const DrawnTile& drawn, const Transform& to_cells,
                                TiledObject& object) const {
  const bool isometric = projection_.orientation() == Projection::Orientation::kIsometric;
  const std::string_view usual = isometric ? "bottom" : "bottomleft";
  const Point corner = Transform{drawn.offset}(
      AlignedCorner(tile.alignment.empty() ? usual : tile.alignment, drawn.size));
  if (isometric) {
    // The picture's height is not ground: it stands on a diamond as wide as itself.
    const Point cell = projection_.tile_size();
    const double side = drawn.size.x / cell.x * cell.y;
    const Transform to_foot = Transform::Move(corner.x + drawn.size.x / 2, corner.y + drawn.size.y);
    object.shape = Shape::Box({-side, -side}, {side, side})
                       .Moved(projection_.pixels_to_screen().Then(to_foot).Then(to_cells));
  } else {
    object.shape =
        Shape::Box(corner, drawn.size).Moved(projection_.pixels_to_screen().Then(to_cells));
  }
  const Transform from_picture = drawn.from_picture.Then({corner}).Then(to_cells);
  for (const auto& [shape, traits] : tile.colliders) {
    object.colliders.push_back({shape.Moved(from_picture), traits});
  }
  object.traits = object.traits.Over(tile.traits);
}

absl::StatusOr<TiledObject> TiledObjectReader::Read(const Json& json, Point offset) {
  JsonFields fields(source_);
  MAPS_ASSIGN_OR_RETURN(const Template* base, LoadTemplate(fields.String(json, "template", "")));
  const ObjectFields merged(fields, json, base->object);
  TiledObject object{.id = fields.Int(json, "id", 0),
                     .name = ToLabel(fields.String(json, "name", base->name)),
                     .traits = ReadTraits(fields, json).Over(base->traits)};
  const Point position{merged.Number("x"), merged.Number("y")};
  const Transform to_cells = projection_.AroundObject(position, merged.Number("rotation"), offset);
  if (merged.Has("gid")) {
    const Json& holder = merged.HolderOf("gid");
    const std::uint32_t gid = fields.Unsigned(holder.at("gid"), "gid");
    const Tile& tile = (&holder == &json ? tilesets_ : base->tilesets).Find(gid);
    const Point size{merged.Number("width"), merged.Number("height")};
    const Point stretched{size.x != 0 ? size.x : tile.size.x, size.y != 0 ? size.y : tile.size.y};
    AddTile(tile, DrawnTile(tile, gid, stretched, /*on_hexes=*/false), to_cells, object);
  } else if (const std::optional<Shape> shape = merged.ReadShape()) {
    object.shape = shape->Moved(projection_.pixels_to_screen().Then(to_cells));
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  object.centre = to_cells.origin;
  if (object.shape) {
    const auto [low, high] = BoundsOf(*object.shape);
    object.centre = {(low.x + high.x) / 2, (low.y + high.y) / 2};
  }
  return object;
}

}  // namespace wayline::maps
