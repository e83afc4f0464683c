#pragma once

#include <span>
#include <string>
#include <vector>

#include "viewer/model/grid.h"

namespace wayline::viewer {

// A path as the stretches that are walked, and the links between them.
struct PathShape {
  struct Hop {
    Point from;
    Point to;
    std::string name;
  };

  static PathShape Of(const Grid& grid, std::span<const Cell> points,
                      const google::protobuf::RepeatedPtrField<v1::LinkUse>& links,
                      int unit_size = 1);
  static PathShape Of(const Grid& grid, const v1::PathAnswer& path, int unit_size = 1) {
    return Of(grid, Waypoints(path), path.links(), unit_size);
  }

  std::vector<std::vector<Point>> walks;  // None is empty, and each lies on one floor.
  std::vector<Hop> hops;
};

}  // namespace wayline::viewer
