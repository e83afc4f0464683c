#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/remarks.h"
#include "maps/formats/tiled/layers.h"
#include "maps/formats/tiled/links.h"
#include "maps/formats/tiled/objects.h"
#include "maps/formats/tiled/terrains.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {

// Turns the tiles and objects of one Tiled map into terrain, obstacles and links.
class LayerPainter {
 public:
  // Everything must outlive it. `map` is an OpenMap, and `projection` is cropped to it.
  LayerPainter(const Source& source, const Projection& projection, const Tilesets& tilesets,
               ClassDefaults& classes, WorkLimit& work, GridMap& map);

  // Layers are painted from the bottom up. A tile's `cell` is on the layer's floor.
  absl::Status PaintTile(const TiledLayer& layer, Cell cell, std::uint32_t gid);
  absl::Status PaintObjects(const TiledLayer& layer);

  // Completes the map, and adds to `remarks`. Gives whether anything but a layer's name told how
  // units move.
  absl::StatusOr<bool> Finish(Remarks& remarks) &&;

 private:
  struct Stroke {
    Rect rect;
    Brush brush;
  };

  // What a tile paints, relative to its cell. It depends on the layer, the tile with its flips and,
  // on hexes, the parity of the cell.
  using Stamp = std::vector<Stroke>;
  using StampKey = std::tuple<const TiledLayer*, std::uint32_t, int, int>;

  absl::StatusOr<Stamp> MakeStamp(const TiledLayer& layer, Cell cell, std::uint32_t gid);
  absl::Status PaintObject(const TiledLayer& layer, const Json& json, TiledObject object);
  absl::Status AddObstacle(const TiledLayer& layer, const Json& json, const TiledObject& object);
  absl::StatusOr<std::optional<Brush>> BrushFor(const TiledLayer& layer, const Json& node,
                                                const Traits& traits, bool wall);
  absl::StatusOr<std::vector<Stroke>> StrokesOf(const Shape& shape, Brush brush, Rect window);
  absl::StatusOr<std::vector<Stroke>> StrokesOf(const TiledLayer& layer, const Json& node,
                                                const std::vector<Collider>& colliders,
                                                const Traits& owner, Rect window);
  Rect WholeFloor(const TiledLayer& layer) const {
    return {0, 0, map_.width, map_.height, layer.floor};
  }

  const Source& source_;
  const Projection& projection_;
  const Tilesets& tilesets_;
  ClassDefaults& classes_;
  WorkLimit& work_;
  GridMap& map_;
  TerrainPainter terrains_;
  TiledObjectReader objects_;
  TiledLinks links_;
  UniqueNames obstacle_names_;
  std::map<StampKey, Stamp> stamps_;

  // For the rule.
  bool saw_colliders_ = false;
  bool saw_open_colliders_ = false;
  std::set<std::string> layers_with_large_tiles_;
  std::set<std::string> missing_templates_;
  std::int64_t shapeless_ = 0;
  std::int64_t covering_nothing_ = 0;
};

}  // namespace wayline::maps
