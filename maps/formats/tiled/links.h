#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/remarks.h"
#include "maps/formats/tiled/layers.h"
#include "maps/formats/tiled/objects.h"

namespace wayline::maps {

// Makes a link of each property by which one object refers to another.
class TiledLinks {
 public:
  explicit TiledLinks(const Source& source) : source_(source) {}

  // Call for every object, since any may be a target. Gives whether links start at this one.
  absl::StatusOr<bool> Add(const TiledLayer& layer, const Json& json, const TiledObject& object,
                           Cell cell);

  absl::Status Finish(GridMap& map, Remarks& remarks) &&;

 private:
  struct Reference {
    Link link;  // But for `to`.
    int target = 0;
  };

  absl::StatusOr<Link> DescribeLink(const TiledLayer& layer, const Json& json,
                                    const TiledObject& object) const;

  const Source& source_;
  std::map<int, Cell> cells_;  // By object id.
  std::vector<Reference> references_;
  std::set<std::string> property_names_;  // Of all references, links or not.
  int passed_over_ = 0;
};

}  // namespace wayline::maps
