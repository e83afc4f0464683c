#pragma once

#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/tiled/shapes.h"
#include "maps/formats/tiled/tilesets.h"

namespace wayline::maps {

// How a Tiled map's pixels relate to its cells.
struct Projection {
  bool isometric = false;
  double tile_width = 1;
  double tile_height = 1;
};

struct TiledObject {
  Traits traits;
  std::optional<Shape> shape;  // Points, lines and text have none.
};

// Resolves the objects of one map against their templates and tilesets.
class TiledObjectReader {
 public:
  TiledObjectReader(const Source& source, const Tilesets& tilesets, Projection projection)
      : source_(source), tilesets_(tilesets), projection_(projection) {}

  // `offset` is the layer's, in pixels.
  absl::StatusOr<TiledObject> Read(const Json& object, Point offset);

 private:
  struct Template {
    Json object = Json::object();
    Traits traits;
    Tilesets tilesets;
  };

  absl::StatusOr<const Template*> LoadTemplate(const std::string& path);
  Transform ToCells(Point position, double rotation) const;

  const Source& source_;
  const Tilesets& tilesets_;
  Projection projection_;
  std::map<std::string, Template> templates_;
};

}  // namespace wayline::maps
