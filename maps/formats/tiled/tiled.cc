// Turns the layers of a Tiled map into terrain.
// https://doc.mapeditor.org/en/stable/reference/json-map-format/
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include "maps/formats/legend.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/objects.h"
#include "maps/formats/tiled/tile_data.h"
#include "maps/formats/tiled/tilesets.h"
#include "maps/formats/tiled/tmx.h"

namespace wayline::maps {
namespace {

// A small file can ask for any amount of unpacking and filling, so it is bounded: by as much as
// this many full layers of the largest map take.
constexpr double kMaxFullLayers = 32;
constexpr double kWorkPerCorner = 32;  // Reading a point from JSON, against filling a cell.
constexpr size_t kMaxLayerPath = 1024;

// A layer, with what it inherits from the groups around it.
struct TiledLayer {
  const Json* json = nullptr;
  std::string type;
  std::string path;  // "Group/Layer"
  Point offset;      // In pixels.
  Traits traits;
  bool blocks = false;  // Whether all that is on it blocks.
};

class TiledReader {
 public:
  TiledReader(const Source& source, const Json& root)
      : source_(source),
        root_(root),
        wanted_(source.options().layers),
        fields_(source),
        work_left_(kMaxFullLayers * std::pow(source.options().max_side, 2)) {}

  absl::StatusOr<ImportedMap> Read() && {
    MAPS_RETURN_IF_ERROR(ReadProjection());
    ListLayers(root_, {});
    MAPS_RETURN_IF_ERROR(fields_.status());
    for (const std::string& name : wanted_) {
      if (!found_.contains(name)) return RefuseWithLayers("there is no layer " + Quoted(name));
    }
    MAPS_RETURN_IF_ERROR(ReadTilesets());
    MAPS_RETURN_IF_ERROR(LayOutGrid());
    TiledObjectReader objects(source_, tilesets_, projection_);
    for (const TiledLayer& layer : layers_) {
      if (layer.type == "tilelayer") MAPS_RETURN_IF_ERROR(PaintTiles(layer));
      if (layer.type == "objectgroup") MAPS_RETURN_IF_ERROR(PaintObjects(layer, objects));
    }
    int rank = 10;  // From "a", cheapest first.
    for (const auto& [cost, id] : cost_ids_) map_.legend[id].symbol = SymbolForNumber(rank++);
    MAPS_ASSIGN_OR_RETURN(std::string rule, DescribeRule());
    return ImportedMap{std::move(map_), "Tiled", std::move(rule)};
  }

 private:
  using TileVisitor =
      std::function<absl::Status(std::int64_t x, std::int64_t y, std::uint32_t gid)>;

  absl::Status ReadProjection() {
    const std::string orientation = fields_.String(root_, "orientation", "orthogonal");
    if (orientation != "orthogonal" && orientation != "isometric") {
      return RefuseAt(source_, root_,
                      fmt::format("the orientation is {}; only orthogonal and isometric maps are "
                                  "square grids",
                                  Quoted(orientation)));
    }
    projection_.isometric = orientation == "isometric";
    projection_.tile_width = fields_.Int(root_, "tilewidth");
    projection_.tile_height = fields_.Int(root_, "tileheight");
    infinite_ = fields_.Bool(root_, "infinite", false);
    if (projection_.tile_width < 1 || projection_.tile_height < 1) {
      fields_.Fail("tilewidth and tileheight must be at least 1");
    }
    return fields_.status();
  }

  // Bottom to top. The parsers have bounded the depth.
  void ListLayers(const Json& parent, const TiledLayer& group) {
    for (const Json& json : fields_.Array(parent, "layers")) {
      const std::string name = fields_.String(json, "name", "");
      TiledLayer layer = group;
      layer.json = &json;
      layer.type = fields_.String(json, "type");
      if (layer.type == "imagelayer") continue;
      layer.path =
          (group.json == nullptr ? name : group.path + "/" + name).substr(0, kMaxLayerPath);
      layer.traits = ReadTraits(fields_, FindField(json, "properties")).Over(group.traits);
      if (!projection_.isometric) {  // There an offset shows height, not position.
        layer.offset.x += fields_.Number(json, "offsetx", 0);
        layer.offset.y += fields_.Number(json, "offsety", 0);
      }
      bool chosen = wanted_.empty() && NamesCollisions(name);
      for (const std::string& wanted : wanted_) {
        if (wanted != name && wanted != layer.path) continue;
        found_.insert(wanted);
        chosen = true;
      }
      if (chosen) blocking_.push_back(layer.path);
      layer.blocks |= chosen;
      layers_.push_back(layer);
      if (layer.type == "group") ListLayers(json, layer);
    }
  }

  absl::Status ReadTilesets() {
    for (const Json& entry : fields_.Array(root_, "tilesets")) {
      const absl::Status added = tilesets_.Add(source_, entry);
      if (!absl::IsNotFound(added)) {
        MAPS_RETURN_IF_ERROR(added);
      } else if (wanted_.empty()) {
        return absl::NotFoundError(MessageOf(added) +
                                   "; restore it, or name the blocking layer with --layer");
      } else {
        missing_files_.push_back(fields_.String(entry, "source"));
      }
    }
    saw_collides_ = wanted_.empty() && tilesets_.has_collides();
    saw_cost_ = tilesets_.has_cost();
    return fields_.status();
  }

  // Sizes and places the grid. An infinite map is cropped to its tiles.
  absl::Status LayOutGrid() {
    std::int64_t right = fields_.Int(root_, "width", infinite_ ? std::optional(0) : std::nullopt);
    std::int64_t bottom = fields_.Int(root_, "height", infinite_ ? std::optional(0) : std::nullopt);
    MAPS_RETURN_IF_ERROR(fields_.status());
    if (infinite_) {
      left_ = top_ = std::numeric_limits<std::int64_t>::max();
      right = bottom = std::numeric_limits<std::int64_t>::min();
      const auto include = [&](std::int64_t x, std::int64_t y, std::uint32_t /*gid*/) {
        left_ = std::min(left_, x);
        top_ = std::min(top_, y);
        right = std::max(right, x + 1);
        bottom = std::max(bottom, y + 1);
        return absl::OkStatus();
      };
      for (const TiledLayer& layer : layers_) {
        if (layer.type == "tilelayer") MAPS_RETURN_IF_ERROR(VisitTiles(layer, include));
      }
      if (right < left_)
        return source_.Refuse("the map is infinite and has no tiles, so it is empty");
    }
    MAPS_RETURN_IF_ERROR(source_.CheckSize(right - left_, bottom - top_));
    map_ = OpenMap(right - left_, bottom - top_);
    const double unit = HasSquareCells() ? projection_.tile_height : 1;
    map_.placement = {unit, left_ * unit, top_ * unit};
    return absl::OkStatus();
  }

  bool HasSquareCells() const {
    return projection_.isometric || projection_.tile_width == projection_.tile_height;
  }

  absl::StatusOr<std::vector<std::uint32_t>> DecodeChunk(const Json& layer, const Json& chunk,
                                                         size_t count) {
    const Json* data = FindField(chunk, "data");
    if (data != nullptr && data->is_string()) {
      return DecodeTileData(data->get_ref<const std::string&>(),
                            fields_.String(layer, "encoding", "csv"),
                            fields_.String(layer, "compression", ""), count);
    }
    std::vector<std::uint32_t> tiles;
    for (const Json& gid : fields_.Array(chunk, "data"))
      tiles.push_back(fields_.Unsigned(gid, "data"));
    if (tiles.size() != count) return WrongTileCount(tiles.size(), count);
    return tiles;
  }

  absl::Status VisitChunk(const TiledLayer& layer, const Json& chunk, const TileVisitor& visit) {
    // A tile lands in the cell that its centre is moved into.
    const auto shift = [](double cells) { return std::llround(std::clamp(cells, -1e9, 1e9)); };
    const std::int64_t left =
        fields_.Int(chunk, "x", 0) + shift(layer.offset.x / projection_.tile_width);
    const std::int64_t top =
        fields_.Int(chunk, "y", 0) + shift(layer.offset.y / projection_.tile_height);
    const std::int64_t width = fields_.Int(chunk, "width", map_.width);
    const std::int64_t height = fields_.Int(chunk, "height", map_.height);
    MAPS_RETURN_IF_ERROR(fields_.status());
    MAPS_RETURN_IF_ERROR(source_.CheckSize(width, height));
    MAPS_RETURN_IF_ERROR(Spend(width * height));
    const auto tiles = DecodeChunk(*layer.json, chunk, width * height);
    MAPS_RETURN_IF_ERROR(fields_.status());
    if (!tiles.ok()) return RefuseIn(layer, chunk, MessageOf(tiles.status()));
    for (std::int64_t at = 0; at < width * height; ++at) {
      const std::uint32_t gid = (*tiles)[at] & kTileIdMask;
      if (gid != 0) MAPS_RETURN_IF_ERROR(visit(left + at % width, top + at / width, gid));
    }
    return absl::OkStatus();
  }

  // Unpacks one chunk at a time, and visits the cells that hold a tile.
  absl::Status VisitTiles(const TiledLayer& layer, const TileVisitor& visit) {
    if (!infinite_ && !layer.json->contains("chunks")) return VisitChunk(layer, *layer.json, visit);
    const Json& chunks = fields_.Array(*layer.json, "chunks");
    for (const Json& chunk : chunks) MAPS_RETURN_IF_ERROR(VisitChunk(layer, chunk, visit));
    const Json* data = FindField(*layer.json, "data");
    const bool has_data =
        data != nullptr &&
        (data->is_string() ? !Trim(data->get_ref<const std::string&>()).empty() : !data->empty());
    return has_data ? VisitChunk(layer, *layer.json, visit) : fields_.status();
  }

  absl::Status PaintTiles(const TiledLayer& layer) {
    std::uint32_t last_gid = 0;
    std::optional<std::uint8_t> terrain;
    return VisitTiles(
        layer, [&](std::int64_t x, std::int64_t y, std::uint32_t gid) -> absl::Status {
          if (gid != last_gid) {
            MAPS_ASSIGN_OR_RETURN(terrain, TerrainFor(layer, *layer.json, tilesets_.TraitsOf(gid)));
            last_gid = gid;
          }
          x -= left_;
          y -= top_;
          if (terrain && x >= 0 && y >= 0 && x < map_.width && y < map_.height)
            Paint(y, x, x + 1, *terrain);
          return absl::OkStatus();
        });
  }

  absl::Status PaintObjects(const TiledLayer& layer, TiledObjectReader& reader) {
    for (const Json& json : fields_.Array(*layer.json, "objects")) {
      absl::StatusOr<TiledObject> object = reader.Read(json, layer.offset);
      if (absl::IsNotFound(object.status()) && !wanted_.empty() && !layer.blocks) {
        missing_files_.push_back(fields_.String(json, "template"));
        continue;
      }
      MAPS_RETURN_IF_ERROR(object.status());
      std::optional<Shape>& shape = object->shape;
      if (!shape) {
        shapeless_ += layer.blocks ? 1 : 0;
        continue;
      }
      MAPS_RETURN_IF_ERROR(Spend(kWorkPerCorner * shape->corners.size()));
      MAPS_ASSIGN_OR_RETURN(const auto terrain, TerrainFor(layer, json, object->traits));
      if (!terrain) continue;
      shape->to_cells.origin.x -= left_;
      shape->to_cells.origin.y -= top_;
      MAPS_RETURN_IF_ERROR(Spend(RasterizingWork(*shape, map_.width, map_.height)));
      Rasterize(
          *shape, map_.width, map_.height,
          [this, id = *terrain](int y, int first_x, int end_x) { Paint(y, first_x, end_x, id); });
    }
    return fields_.status();
  }

  // The terrain that a tile or object makes of its cells, if it changes them.
  absl::StatusOr<std::optional<std::uint8_t>> TerrainFor(const TiledLayer& layer, const Json& node,
                                                         const Traits& own) {
    const Traits traits = own.Over(layer.traits);
    const bool collides = wanted_.empty() && traits.collides.value_or(false);
    saw_collides_ |= collides;
    if (layer.blocks || collides) return kWall;
    if (!traits.cost) return std::nullopt;
    const double cost = *traits.cost;
    saw_cost_ = true;
    if (cost == 1) return kFloor;
    if (std::isnan(cost)) return RefuseIn(layer, node, "a cost property is not a number");
    if (!IsValidCost(cost))
      return RefuseIn(layer, node, CostRangeComplaint("a cost property", cost));
    const auto [entry, added] = cost_ids_.try_emplace(cost, map_.legend.size());
    if (added && map_.legend.size() == kMaxTerrains) {
      return RefuseIn(layer, node,
                      fmt::format("past the limit of {} different costs", kMaxTerrains - 1));
    }
    if (added) map_.legend.push_back({.cost = cost});
    return entry->second;
  }

  // A wall on any layer stays; otherwise the topmost cost wins.
  void Paint(size_t y, size_t first_x, size_t end_x, std::uint8_t terrain) {
    for (size_t at = y * map_.width + first_x; at < y * map_.width + end_x; ++at) {
      if (map_.cells[at] != kWall) map_.cells[at] = terrain;
    }
  }

  absl::StatusOr<std::string> DescribeRule() const {
    if (blocking_.empty() && !saw_collides_ && !saw_cost_) {
      return RefuseWithLayers(
          "cannot tell what blocks: no layer is named collision, and no tile "
          "has the property collides or cost");
    }
    std::vector<std::string> parts;
    if (!blocking_.empty())
      parts.push_back(fmt::format("all on layer {} blocks", QuotedList(blocking_)));
    if (saw_collides_) parts.emplace_back("the property collides blocks");
    if (parts.empty()) parts.emplace_back("nothing blocks, unless you give --layer");
    if (saw_cost_) parts.emplace_back("the property cost gives costs");
    if (shapeless_ > 0) {
      parts.push_back(
          fmt::format("points, lines and text cover no cell ({} left out)", shapeless_));
    }
    if (!missing_files_.empty()) {
      parts.push_back("no costs were read from the missing " + QuotedList(missing_files_));
    }
    if (!HasSquareCells() && !source_.options().cell_size) {
      parts.emplace_back("the tiles are not square, so world positions are in tiles");
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }

  absl::Status Spend(double work) {
    work_left_ -= work;
    if (work_left_ >= 0) return absl::OkStatus();
    return source_.Refuse(
        fmt::format("the layers and objects cover more than the limit of {} maps "
                    "of the largest size (--max-side)",
                    kMaxFullLayers));
  }

  absl::Status RefuseIn(const TiledLayer& layer, const Json& node, std::string_view cause) const {
    return RefuseAt(source_, node, fmt::format("layer {}: {}", Quoted(layer.path), cause));
  }

  absl::Status RefuseWithLayers(std::string_view cause) const {
    std::vector<std::string> paths(layers_.size());
    std::ranges::transform(layers_, paths.begin(), &TiledLayer::path);
    return source_.Refuse(
        fmt::format("{}; name the blocking layer with --layer: {}", cause, QuotedList(paths)));
  }

  const Source& source_;
  const Json& root_;
  const std::vector<std::string>& wanted_;  // By --layer.
  JsonFields fields_;
  double work_left_;

  Projection projection_;
  bool infinite_ = false;
  std::vector<TiledLayer> layers_;
  std::set<std::string> found_;  // Those of `wanted_` that exist.
  Tilesets tilesets_;

  GridMap map_;
  std::int64_t left_ = 0;  // Of `map_`, in Tiled's cells.
  std::int64_t top_ = 0;
  std::map<double, std::uint8_t> cost_ids_;

  // For the rule.
  std::vector<std::string> blocking_;
  std::vector<std::string> missing_files_;
  bool saw_collides_ = false;
  bool saw_cost_ = false;
  int shapeless_ = 0;
};

}  // namespace

absl::StatusOr<ImportedMap> ReadTiled(const Source& source, const Json& root) {
  MAPS_RETURN_IF_ERROR(source.AcceptOnly("Tiled", {Option::kLayer}));
  return TiledReader(source, root).Read();
}

}  // namespace wayline::maps
