#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"
#include "maps/formats/tiled/project.h"
#include "maps/formats/tiled/projection.h"

namespace wayline::maps {

// A layer, with what it inherits from the groups around it.
struct TiledLayer {
  const Json* json = nullptr;
  std::string type;
  std::string path;  // "Group/Layer"
  Point offset;      // On the screen.
  Traits traits;
  int floor = 0;
  bool chosen = false;  // By its own name, or by --layer, as one that blocks.
  bool blocks = false;  // Whether it or a group around it is chosen.
};

// Bottom to top, each group before its layers. Refuses a --layer that does not exist.
absl::StatusOr<std::vector<TiledLayer>> ListLayers(const Source& source, const Json& map,
                                                   const Projection& projection,
                                                   ClassDefaults& classes);

// A refusal that names the layer, and the line of `node` if it has one.
absl::Status RefuseIn(const Source& source, const TiledLayer& layer, const Json& node,
                      std::string_view cause);

// A refusal that offers the layers as values for --layer.
absl::Status RefuseWithLayers(const Source& source, const std::vector<TiledLayer>& layers,
                              std::string_view cause);

// A small file can ask for any amount of unpacking and filling, so one map's share is bounded. The
// unit is filling one cell.
class WorkLimit {
 public:
  explicit WorkLimit(const Source& source);

  absl::Status Spend(double work);

 private:
  const Source& source_;
  double left_;
};

// Takes a tile's place in Tiled's own cells, before the layer's offset, and its id with its flips.
using TileVisitor = std::function<absl::Status(std::int64_t x, std::int64_t y, std::uint32_t gid)>;

// Unpacks one chunk of a tile layer at a time, and visits the cells that hold a tile.
absl::Status VisitTiles(const Source& source, const Json& map, const TiledLayer& layer,
                        WorkLimit& work, const TileVisitor& visit);

}  // namespace wayline::maps
