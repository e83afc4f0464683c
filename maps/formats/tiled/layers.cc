#include "maps/formats/tiled/layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/tile_data.h"
#include "maps/formats/tiled/tilesets.h"
#include "maps/formats/tiled/tmx.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

constexpr double kMaxFullLayers = 32;
constexpr size_t kMaxLayerPath = 1024;

class LayerLister {
 public:
  LayerLister(const Source& source, const Projection& projection, ClassDefaults& classes)
      : source_(source), projection_(projection), classes_(classes), fields_(source) {}

  absl::StatusOr<std::vector<TiledLayer>> List(const Json& map) && {
    MAPS_RETURN_IF_ERROR(AddLayersOf(map, {}));
    for (const std::string& name : source_.options().layers) {
      if (found_.contains(name)) continue;
      return RefuseWithLayers(source_, layers_, "there is no layer " + Quoted(name));
    }
    return std::move(layers_);
  }

 private:
  // The parsers have bounded the depth.
  absl::Status AddLayersOf(const Json& parent, const TiledLayer& group) {
    for (const Json& json : fields_.Array(parent, "layers")) {
      const std::string name = fields_.String(json, "name", "");
      TiledLayer layer = group;
      layer.json = &json;
      layer.type = fields_.String(json, "type");
      layer.path =
          (group.json == nullptr ? name : group.path + "/" + name).substr(0, kMaxLayerPath);
      Traits own = ReadProperties(fields_, FindField(json, "properties"));
      own.class_name = ToLabel(fields_.String(json, "class", ""));
      layer.traits = classes_.Complete(own).Over(group.traits);
      MAPS_RETURN_IF_ERROR(SetFloor(layer));
      // On an isometric map an offset shows height, not position.
      if (projection_.orientation() != Projection::Orientation::kIsometric) {
        layer.offset.x += fields_.Number(json, "offsetx", 0);
        layer.offset.y += fields_.Number(json, "offsety", 0);
      }
      layer.chosen = Choose(name, layer);
      layer.blocks |= layer.chosen;
      layers_.push_back(layer);
      if (layer.type == "group") MAPS_RETURN_IF_ERROR(AddLayersOf(json, layer));
    }
    return fields_.status();
  }

  // A `floor` that is a word, such as "wood", is the game's own affair.
  absl::Status SetFloor(TiledLayer& layer) const {
    const double floor = layer.traits.floor.value_or(NAN);
    if (std::isnan(floor)) return absl::OkStatus();
    if (floor < 0 || floor >= kMaxFloors || floor != std::floor(floor)) {
      return RefuseIn(source_, layer, *layer.json,
                      fmt::format("its floor is {}, but must be a whole number from 0 to {}", floor,
                                  kMaxFloors - 1));
    }
    layer.floor = static_cast<int>(floor);
    return absl::OkStatus();
  }

  bool Choose(const std::string& name, const TiledLayer& layer) {
    const std::vector<std::string>& wanted = source_.options().layers;
    bool chosen = wanted.empty() && NamesCollisions(name);
    for (const std::string& choice : wanted) {
      if (layer.type == "imagelayer" || (choice != name && choice != layer.path)) continue;
      found_.insert(choice);
      chosen = true;
    }
    return chosen;
  }

  const Source& source_;
  const Projection& projection_;
  ClassDefaults& classes_;
  JsonFields fields_;
  std::vector<TiledLayer> layers_;
  std::set<std::string> found_;  // The values of --layer that exist.
};

absl::StatusOr<std::vector<std::uint32_t>> DecodeChunk(JsonFields& fields, const Json& layer,
                                                       const Json& chunk, size_t count) {
  const Json* data = FindField(chunk, "data");
  if (data != nullptr && data->is_string()) {
    return DecodeTileData(data->get_ref<const std::string&>(),
                          fields.String(layer, "encoding", "csv"),
                          fields.String(layer, "compression", ""), count);
  }
  std::vector<std::uint32_t> tiles;
  for (const Json& gid : fields.Array(chunk, "data")) tiles.push_back(fields.Unsigned(gid, "data"));
  if (tiles.size() != count) return WrongTileCount(tiles.size(), count);
  return tiles;
}

bool HoldsData(const Json& layer) {
  const Json* data = FindField(layer, "data");
  if (data == nullptr) return false;
  return data->is_string() ? !Trim(data->get_ref<const std::string&>()).empty() : !data->empty();
}

}  // namespace

absl::StatusOr<std::vector<TiledLayer>> ListLayers(const Source& source, const Json& map,
                                                   const Projection& projection,
                                                   ClassDefaults& classes) {
  return LayerLister(source, projection, classes).List(map);
}

absl::Status RefuseIn(const Source& source, const TiledLayer& layer, const Json& node,
                      std::string_view cause) {
  return RefuseAt(source, node, fmt::format("layer {}: {}", Quoted(layer.path), cause));
}

absl::Status RefuseWithLayers(const Source& source, const std::vector<TiledLayer>& layers,
                              std::string_view cause) {
  std::vector<std::string> paths;
  for (const TiledLayer& layer : layers) {
    if (layer.type != "imagelayer") paths.push_back(layer.path);
  }
  return source.Refuse(
      fmt::format("{}; name the blocking layer with --layer: {}", cause, QuotedList(paths)));
}

WorkLimit::WorkLimit(const Source& source)
    : source_(source), left_(kMaxFullLayers * std::pow(source.options().max_side, 2)) {}

absl::Status WorkLimit::Spend(double work) {
  left_ -= work;
  if (left_ >= 0) return absl::OkStatus();
  return source_.Refuse(
      fmt::format("the layers and objects cover more than the limit of {} maps "
                  "of the largest size (--max-side)",
                  kMaxFullLayers));
}

absl::Status VisitTiles(const Source& source, const Json& map, const TiledLayer& layer,
                        WorkLimit& work, const TileVisitor& visit) {
  JsonFields fields(source);
  const Json& json = *layer.json;
  std::vector<const Json*> chunks;
  for (const Json& chunk : fields.Array(json, "chunks")) chunks.push_back(&chunk);
  const bool chunked = fields.Bool(map, "infinite", false) || json.contains("chunks");
  if (!chunked || HoldsData(json)) chunks.push_back(&json);
  for (const Json* chunk : chunks) {
    const std::int64_t left = fields.Int(*chunk, "x", 0);
    const std::int64_t top = fields.Int(*chunk, "y", 0);
    const std::int64_t width = fields.Int(*chunk, "width", fields.Int(map, "width", 0));
    const std::int64_t height = fields.Int(*chunk, "height", fields.Int(map, "height", 0));
    MAPS_RETURN_IF_ERROR(fields.status());
    MAPS_RETURN_IF_ERROR(source.CheckSize(width, height));
    MAPS_RETURN_IF_ERROR(work.Spend(width * height));
    const auto tiles = DecodeChunk(fields, json, *chunk, width * height);
    MAPS_RETURN_IF_ERROR(fields.status());
    if (!tiles.ok()) return RefuseIn(source, layer, *chunk, MessageOf(tiles.status()));
    for (std::int64_t at = 0; at < width * height; ++at) {
      const std::uint32_t gid = (*tiles)[at];
      if ((gid & kTileIdMask) == 0) continue;
      MAPS_RETURN_IF_ERROR(visit(left + at % width, top + at / width, gid));
    }
  }
  return fields.status();
}

}  // namespace wayline::maps
