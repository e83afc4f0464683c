// Reads a Tiled map: lays out its grid, has its layers painted, and says what was understood.
// https://doc.mapeditor.org/en/stable/reference/json-map-format/
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/layer_painter.h"

namespace wayline::maps {
namespace {

class TiledReader {
 public:
  TiledReader(const Source& source, const Json& root, const Projection& projection)
      : source_(source),
        root_(root),
        uncropped_(projection),
        projection_(projection),
        classes_(source),
        tilesets_(projection.tile_size()),
        work_(source) {}

  absl::StatusOr<ImportedMap> Read() && {
    MAPS_ASSIGN_OR_RETURN(layers_, ListLayers(source_, root_, projection_, classes_));
    MAPS_RETURN_IF_ERROR(ReadTilesets());
    MAPS_RETURN_IF_ERROR(LayOutGrid());
    LayerPainter painter(source_, projection_, tilesets_, classes_, work_, map_);
    for (const TiledLayer& layer : layers_) {
      if (layer.type == "tilelayer") MAPS_RETURN_IF_ERROR(PaintTiles(layer, painter));
      if (layer.type == "objectgroup") MAPS_RETURN_IF_ERROR(painter.PaintObjects(layer));
    }
    MAPS_RETURN_IF_ERROR(classes_.status());

    const bool named_walls = DescribeLayers();
    MAPS_ASSIGN_OR_RETURN(const bool other_rules, std::move(painter).Finish(remarks_));
    if (!named_walls && !other_rules) return RefuseForLackOfRules();
    const auto blocked = [&](std::uint8_t id) { return map_.legend[id].blocked; };
    if (!named_walls && std::ranges::none_of(map_.cells, blocked)) {
      remarks_.Say("no cell blocks, unless you give --layer");
    }
    remarks_.Say(classes_.Describe());
    if (!missing_tilesets_.empty()) {
      remarks_.Say("nothing was read from the missing " + QuotedList(missing_tilesets_));
    }
    Place();
    return ImportedMap{std::move(map_), "Tiled", remarks_.Text()};
  }

 private:
  absl::Status ReadTilesets() {
    JsonFields fields(source_);
    for (const Json& entry : fields.Array(root_, "tilesets")) {
      const absl::Status added = tilesets_.Add(source_, entry);
      if (!absl::IsNotFound(added)) {
        MAPS_RETURN_IF_ERROR(added);
      } else if (source_.options().layers.empty()) {
        return absl::NotFoundError(MessageOf(added) +
                                   "; restore it, or name the blocking layer with --layer");
      } else {
        missing_tilesets_.push_back(fields.String(entry, "source"));
      }
    }
    return fields.status();
  }

  // As VisitTiles, but with each tile where its layer's offset moves it.
  absl::Status VisitMovedTiles(const TiledLayer& layer, const TileVisitor& visit) {
    std::array<std::array<Cell, 2>, 2> shifts;  // On hexes they depend on parity.
    for (const int y : {0, 1}) {
      for (const int x : {0, 1}) shifts[y][x] = uncropped_.ShiftOf({x, y}, layer.offset);
    }
    return VisitTiles(source_, root_, layer, work_,
                      [&](std::int64_t x, std::int64_t y, std::uint32_t gid) {
                        const Cell shift = shifts[y & 1][x & 1];
                        return visit(x + shift.x, y + shift.y, gid);
                      });
  }

  // An infinite map is cropped to its tiles.
  absl::Status LayOutGrid() {
    JsonFields fields(source_);
    const bool infinite = fields.Bool(root_, "infinite", false);
    std::int64_t right =
        infinite ? std::numeric_limits<std::int64_t>::min() : fields.Int(root_, "width");
    std::int64_t bottom = infinite ? right : fields.Int(root_, "height");
    MAPS_RETURN_IF_ERROR(fields.status());
    if (infinite) left_ = top_ = std::numeric_limits<std::int64_t>::max();
    const auto include = [&](std::int64_t x, std::int64_t y, std::uint32_t /*gid*/) {
      left_ = std::min(left_, x);
      top_ = std::min(top_, y);
      right = std::max(right, x + 1);
      bottom = std::max(bottom, y + 1);
      return absl::OkStatus();
    };
    int floors = 1;
    for (const TiledLayer& layer : layers_) {
      floors = std::max(floors, layer.floor + 1);
      if (infinite && layer.type == "tilelayer") {
        MAPS_RETURN_IF_ERROR(VisitMovedTiles(layer, include));
      }
    }
    if (infinite && right < left_) {
      return source_.Refuse("the map is infinite and has no tiles, so it is empty");
    }
    MAPS_RETURN_IF_ERROR(source_.CheckSize(right - left_, bottom - top_));
    MAPS_RETURN_IF_ERROR(source_.CheckFloors(right - left_, bottom - top_, floors));
    projection_.Crop(left_, top_);
    map_ = OpenMap(right - left_, bottom - top_, floors);
    map_.topology = projection_.lattice().topology;
    return absl::OkStatus();
  }

  absl::Status PaintTiles(const TiledLayer& layer, LayerPainter& painter) {
    std::int64_t outside = 0;
    MAPS_RETURN_IF_ERROR(
        VisitMovedTiles(layer, [&](std::int64_t x, std::int64_t y, std::uint32_t gid) {
          x -= left_;
          y -= top_;
          if (x >= 0 && y >= 0 && x < map_.width && y < map_.height) {
            return painter.PaintTile(layer, {static_cast<int>(x), static_cast<int>(y), layer.floor},
                                     gid);
          }
          ++outside;
          return absl::OkStatus();
        }));
    remarks_.LeaveOut("tiles that lie off the map", outside);
    return absl::OkStatus();
  }

  // Gives whether any layer blocks by its name.
  bool DescribeLayers() {
    std::vector<std::string> blocking;
    std::set<int> floors;
    for (const TiledLayer& layer : layers_) {
      floors.insert(layer.floor);
      if (layer.type != "imagelayer") {
        if (layer.chosen) blocking.push_back(layer.path);
      } else if (layer.blocks || layer.traits.collides == Answer::kYes || layer.traits.cost) {
        remarks_.LeaveOut("image layers, whose pictures are not read");
      }
      if (std::isnan(layer.traits.floor.value_or(0))) {
        remarks_.LeaveOut("floor properties that are no number");
      }
    }
    if (!blocking.empty())
      remarks_.Say(fmt::format("all on layer {} blocks", QuotedList(blocking)));
    if (map_.floors > 1) remarks_.Say("the property floor puts layers on floors");
    if (map_.floors > 1 && std::ssize(floors) < map_.floors) {
      remarks_.Say("floors count from 0, and one that no layer names is all open");
    }
    return !blocking.empty();
  }

  absl::Status RefuseForLackOfRules() {
    remarks_.Say(classes_.Describe());
    const std::string more = remarks_.Text();
    return RefuseWithLayers(source_, layers_,
                            "cannot tell what blocks: no layer is named collision, and no tile "
                            "has a collision shape or the property collides or cost" +
                                (more.empty() ? "" : "; " + more));
  }

  void Place() {
    const std::optional<Placement> pixels = projection_.PlacementInPixels(map_.width, map_.height);
    map_.placement = pixels.value_or(projection_.PlacementInCells());
    if (pixels || source_.options().cell_size) return;
    remarks_.Say(fmt::format("the tiles are not {}, so world positions are in tiles",
                             map_.topology == Topology::kSquare ? "square" : "regular hexagons"));
  }

  const Source& source_;
  const Json& root_;
  const Projection uncropped_;
  Projection projection_;
  ClassDefaults classes_;
  Tilesets tilesets_;
  WorkLimit work_;
  std::vector<TiledLayer> layers_;
  std::vector<std::string> missing_tilesets_;

  GridMap map_;
  std::int64_t left_ = 0;  // Of `map_`, in Tiled's cells.
  std::int64_t top_ = 0;
  Remarks remarks_;
};

}  // namespace

absl::StatusOr<ImportedMap> ReadTiled(const Source& source, const Json& root) {
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(
      "Tiled",
      {Option::kLayer, Option::kClasses, Option::kNoCosts, Option::kProject, Option::kLinks}));
  MAPS_ASSIGN_OR_RETURN(const Projection projection, Projection::Read(source, root));
  return TiledReader(source, root, projection).Read();
}

}  // namespace wayline::maps
