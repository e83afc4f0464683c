#include "maps/formats/tiled/layer_painter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/coverage.h"

namespace wayline::maps {
namespace {

constexpr double kWorkPerCorner = 32;  // Reading a point from JSON, against filling a cell.
constexpr size_t kMaxStamps = 1 << 16;

// Whether a tile is drawn over the centre of another cell than its own, or is simply larger.
bool Overhangs(const DrawnTile& drawn, Point cell) {
  return drawn.size.x > cell.x + 1 || drawn.size.y > cell.y + 1 ||
         std::abs(drawn.offset.x) >= cell.x / 2 || std::abs(drawn.offset.y) >= cell.y / 2;
}

double CopyingWork(const std::vector<Collider>& colliders) {
  double work = 0;
  for (const Collider& collider : colliders) work += kWorkPerCorner * collider.shape.points.size();
  return work;
}

// What is left for the rest of a tile, once its collision shapes have taken its class. A class
// that named both the shapes and the open ground round them would be two terrains.
Traits BesideColliders(Traits traits, const TiledLayer& layer, bool has_colliders) {
  if (has_colliders && !layer.blocks && !traits.cost && !traits.collides) traits.class_name.clear();
  return traits;
}

bool IsObstacleClass(const std::string& name) {
  return IsOneOf(Lowercase(name), {"door", "obstacle"});
}

}  // namespace

LayerPainter::LayerPainter(const Source& source, const Projection& projection,
                           const Tilesets& tilesets, ClassDefaults& classes, WorkLimit& work,
                           GridMap& map)
    : source_(source),
      projection_(projection),
      tilesets_(tilesets),
      classes_(classes),
      work_(work),
      map_(map),
      terrains_(source.options(), map),
      objects_(source, tilesets, projection),
      links_(source) {}

absl::StatusOr<std::optional<Brush>> LayerPainter::BrushFor(const TiledLayer& layer,
                                                            const Json& node, const Traits& traits,
                                                            bool wall) {
  absl::StatusOr<std::optional<Brush>> brush = terrains_.BrushFor(traits, wall);
  return brush.ok() ? brush : RefuseIn(source_, layer, node, MessageOf(brush.status()));
}

absl::StatusOr<std::vector<LayerPainter::Stroke>> LayerPainter::StrokesOf(const Shape& shape,
                                                                          Brush brush,
                                                                          Rect window) {
  MAPS_RETURN_IF_ERROR(work_.Spend(CoveringWork(shape, window)));
  std::vector<Stroke> strokes;
  const Cover cover = brush.blocks ? Cover::kWithoutGaps : Cover::kCentres;
  for (const Rect& rect : CoveredCells(shape, projection_.lattice(), window, cover)) {
    strokes.push_back({rect, brush});
  }
  return strokes;
}

// A collision shape blocks, unless it has a cost, or it or its `owner` says that it does not.
absl::StatusOr<std::vector<LayerPainter::Stroke>> LayerPainter::StrokesOf(
    const TiledLayer& layer, const Json& node, const std::vector<Collider>& colliders,
    const Traits& owner, Rect window) {
  std::vector<Stroke> strokes;
  for (const Collider& collider : colliders) {
    const Traits traits = classes_.Complete(collider.traits)
                              .Over({.class_name = owner.class_name, .collides = owner.collides});
    const bool priced = traits.cost && !source_.options().no_costs;
    const bool wall = source_.options().layers.empty() && !priced && !traits.collides;
    MAPS_ASSIGN_OR_RETURN(const auto brush, BrushFor(layer, node, traits, wall));
    saw_open_colliders_ |= traits.collides == Answer::kNo;
    if (!brush) continue;
    saw_colliders_ |= brush->blocks;
    MAPS_ASSIGN_OR_RETURN(const auto more, StrokesOf(collider.shape, *brush, window));
    strokes.insert(strokes.end(), more.begin(), more.end());
  }
  return strokes;
}

absl::StatusOr<LayerPainter::Stamp> LayerPainter::MakeStamp(const TiledLayer& layer, Cell cell,
                                                            std::uint32_t gid) {
  const Tile& tile = tilesets_.Find(gid);
  const Traits traits = classes_.Complete(tile.traits).Over(layer.traits);
  const DrawnTile drawn(tile, gid, tile.fits_cell ? projection_.tile_size() : tile.size,
                        map_.topology != Topology::kSquare);
  const Transform to_cells =
      drawn.from_picture.Then(Transform::Move(drawn.offset.x, drawn.offset.y - drawn.size.y))
          .Then(projection_.AroundCell(cell));
  MAPS_RETURN_IF_ERROR(work_.Spend(kWorkPerCorner + CopyingWork(tile.colliders)));
  std::vector<Collider> colliders = tile.colliders;
  for (Collider& collider : colliders) collider.shape = collider.shape.Moved(to_cells);
  const Rect reach{-map_.width, -map_.height, 2 * map_.width + 2, 2 * map_.height + 2};
  MAPS_ASSIGN_OR_RETURN(Stamp stamp, StrokesOf(layer, *layer.json, colliders, traits, reach));
  for (Stroke& stroke : stamp) {
    stroke.rect.x -= cell.x;
    stroke.rect.y -= cell.y;
  }
  const Traits own = BesideColliders(traits, layer, !colliders.empty());
  MAPS_ASSIGN_OR_RETURN(const auto brush, BrushFor(layer, *layer.json, own, layer.blocks));
  if (!brush) return stamp;
  if (Overhangs(drawn, projection_.tile_size())) layers_with_large_tiles_.insert(layer.path);
  stamp.insert(stamp.begin(), {Rect(), *brush});
  return stamp;
}

absl::Status LayerPainter::PaintTile(const TiledLayer& layer, Cell cell, std::uint32_t gid) {
  const Cell parity = map_.topology == Topology::kSquare ? Cell() : Cell{cell.x % 2, cell.y % 2};
  const StampKey key{&layer, gid, parity.x, parity.y};
  auto known = stamps_.find(key);
  if (known == stamps_.end()) {
    if (stamps_.size() == kMaxStamps) stamps_.clear();
    MAPS_ASSIGN_OR_RETURN(Stamp stamp, MakeStamp(layer, parity, gid));
    known = stamps_.emplace(key, std::move(stamp)).first;
  }
  double painted = 0;
  for (const auto& [rect, brush] : known->second) {
    const int left = std::max(cell.x + rect.x, 0);
    const int top = std::max(cell.y + rect.y, 0);
    const int width = std::min(cell.x + rect.x + rect.width, map_.width) - left;
    const int height = std::min(cell.y + rect.y + rect.height, map_.height) - top;
    if (width > 0 && height > 0) terrains_.Paint({left, top, width, height, cell.floor}, brush);
    painted += static_cast<double>(rect.width) * rect.height;
  }
  return painted > 1 ? work_.Spend(painted - 1) : absl::OkStatus();  // Unpacking paid for one.
}

absl::Status LayerPainter::PaintObjects(const TiledLayer& layer) {
  JsonFields fields(source_);
  for (const Json& json : fields.Array(*layer.json, "objects")) {
    absl::StatusOr<TiledObject> object = objects_.Read(json, layer.offset);
    if (absl::IsNotFound(object.status()) && !source_.options().layers.empty() && !layer.blocks) {
      missing_templates_.insert(fields.String(json, "template"));
      continue;
    }
    MAPS_RETURN_IF_ERROR(object.status());
    MAPS_RETURN_IF_ERROR(PaintObject(layer, json, *std::move(object)));
  }
  return fields.status();
}

absl::Status LayerPainter::PaintObject(const TiledLayer& layer, const Json& json,
                                       TiledObject object) {
  const size_t corners = object.shape ? object.shape->points.size() : 0;
  MAPS_RETURN_IF_ERROR(work_.Spend(kWorkPerCorner * corners + CopyingWork(object.colliders)));
  object.traits = classes_.Complete(object.traits);
  Cell cell = projection_.lattice().CellAt(object.centre);
  cell.floor = layer.floor;
  MAPS_ASSIGN_OR_RETURN(const bool is_link, links_.Add(layer, json, object, cell));
  if (is_link) object.traits.cost.reset();  // It is the link's.
  if (IsObstacleClass(object.traits.class_name)) return AddObstacle(layer, json, object);

  const Traits traits = object.traits.Over(layer.traits);
  if (!object.shape) {
    const bool counts = layer.blocks || traits.collides == Answer::kYes || object.traits.cost;
    shapeless_ += counts && !is_link ? 1 : 0;
    return absl::OkStatus();
  }
  const Traits own = BesideColliders(traits, layer, !object.colliders.empty());
  MAPS_ASSIGN_OR_RETURN(const auto brush, BrushFor(layer, json, own, layer.blocks));
  if (brush) {
    MAPS_ASSIGN_OR_RETURN(const auto strokes, StrokesOf(*object.shape, *brush, WholeFloor(layer)));
    for (const Stroke& stroke : strokes) terrains_.Paint(stroke.rect, stroke.brush);
    covering_nothing_ += strokes.empty() ? 1 : 0;
  }
  MAPS_ASSIGN_OR_RETURN(const auto strokes,
                        StrokesOf(layer, json, object.colliders, traits, WholeFloor(layer)));
  for (const Stroke& stroke : strokes) terrains_.Paint(stroke.rect, stroke.brush);
  return absl::OkStatus();
}

// It is not painted into the cells, so that removing it opens the way. It blocks unless it has a
// cost, or says that it does not collide: then it is an open door, and no obstacle.
absl::Status LayerPainter::AddObstacle(const TiledLayer& layer, const Json& json,
                                       const TiledObject& object) {
  const Traits& traits = object.traits;
  const bool priced = traits.cost && !source_.options().no_costs;
  if (traits.collides == Answer::kNo && !priced) return absl::OkStatus();
  const bool wall = !priced || traits.collides == Answer::kYes;
  MAPS_ASSIGN_OR_RETURN(const auto brush, BrushFor(layer, json, traits, wall));
  Obstacle obstacle{.terrain = brush.value_or(Brush()).terrain};
  if (object.shape) {
    MAPS_RETURN_IF_ERROR(work_.Spend(CoveringWork(*object.shape, WholeFloor(layer))));
    obstacle.rects =
        CoveredCells(*object.shape, projection_.lattice(), WholeFloor(layer), Cover::kWithoutGaps);
  } else if (const Cell cell = projection_.lattice().CellAt(object.centre); map_.Contains(cell)) {
    obstacle.rects = {{cell.x, cell.y, 1, 1, layer.floor}};
  }
  if (obstacle.rects.empty()) {
    ++covering_nothing_;
    return absl::OkStatus();
  }
  obstacle.name = obstacle_names_.Take(
      object.name.empty() ? fmt::format("{}-{}", Lowercase(traits.class_name), object.id)
                          : object.name);
  map_.obstacles.push_back(std::move(obstacle));
  return absl::OkStatus();
}

absl::StatusOr<bool> LayerPainter::Finish(Remarks& remarks) && {
  const ReadOptions& options = source_.options();
  bool collides = terrains_.saw_collides();
  bool shapes = saw_colliders_;
  bool costs = terrains_.saw_cost();
  std::vector<std::string> tile_classes;
  for (const Tile* tile : tilesets_.DescribedTiles()) {
    collides |= tile->traits.collides == Answer::kYes;
    shapes |= !tile->colliders.empty();
    costs |= tile->traits.cost && !options.no_costs;
    tile_classes.push_back(tile->traits.class_name);
  }
  terrains_.ChooseSymbols(tile_classes);

  if (options.layers.empty()) {
    if (collides) remarks.Say("the property collides blocks");
    if (shapes) {
      remarks.Say(saw_open_colliders_
                      ? "collision shapes in tiles block, but not those whose collides is false"
                      : "collision shapes in tiles block");
    }
  } else if (collides || shapes) {
    remarks.Say("by --layer, the tiles' collides and collision shapes are not read");
  }
  if (costs) remarks.Say("the property cost gives costs");
  if (terrains_.saw_class()) remarks.Say("each class is a terrain");
  if (!map_.obstacles.empty()) remarks.Say("objects of class door or obstacle are obstacles");
  MAPS_RETURN_IF_ERROR(std::move(links_).Finish(map_, remarks));
  if (const auto& layers = layers_with_large_tiles_; !layers.empty()) {
    remarks.Say(fmt::format(
        "tiles on layer {} are larger than their cell or drawn off it, but count only for that "
        "cell; a collision shape in the tile can cover more",
        QuotedList({layers.begin(), layers.end()})));
  }
  if (!missing_templates_.empty()) {
    remarks.Say("nothing was read from the missing " +
                QuotedList({missing_templates_.begin(), missing_templates_.end()}));
  }
  remarks.LeaveOut("points and text, which cover no cell", shapeless_);
  remarks.LeaveOut("objects that lie off the map or cover no cell", covering_nothing_);
  return collides || shapes || costs || terrains_.saw_class() || !map_.obstacles.empty() ||
         !map_.links.empty();
}

}  // namespace wayline::maps
