#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/tiled/projection.h"
#include "maps/formats/tiled/tilesets.h"

namespace wayline::maps {

// An object with all that it takes from its template and its tile. Its geometry is in cells.
struct TiledObject {
  int id = 0;
  std::string name;
  Traits traits;
  std::optional<Shape> shape;       // Points and text have none.
  std::vector<Collider> colliders;  // Of its tile.
  Point centre;
};

// Resolves the objects of one map against their templates and tilesets.
class TiledObjectReader {
 public:
  TiledObjectReader(const Source& source, const Tilesets& tilesets, const Projection& projection)
      : source_(source), tilesets_(tilesets), projection_(projection) {}

  // `offset` is the layer's.
  absl::StatusOr<TiledObject> Read(const Json& json, Point offset);

 private:
  struct Template {
    Tilesets tilesets;
    Json object = Json::object();
    std::string name;
    Traits traits;
  };

  absl::StatusOr<const Template*> LoadTemplate(const std::string& path);
  void AddTile(const Tile& tile, const DrawnTile& drawn, const Transform& to_cells,
               TiledObject& object) const;

  const Source& source_;
  const Tilesets& tilesets_;
  const Projection& projection_;
  std::map<std::string, Template> templates_;
};

}  // namespace wayline::maps
