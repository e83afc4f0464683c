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

  using Links = google::protobuf::RepeatedPtrField<v1::LinkUse>;

  static PathShape Of(std::span<const Point> points, const Links& links);
  static PathShape Of(const Grid& grid, std::span<const Cell> points, const Links& links,
                      int unit_size = 1) {
    return Of(grid.CentersOf(points, unit_size), links);
  }
  // Also of a path on a mesh.
  static PathShape Of(const Grid& grid, const v1::PathAnswer& path, int unit_size = 1) {
    return path.xyz().empty() ? Of(grid, Waypoints(path), path.links(), unit_size)
                              : Of(ToPoints(UnpackPoints(path.xyz())), path.links());
  }

  std::vector<std::vector<Point>> walks;  // None is empty, and each lies on one floor.
  std::vector<Hop> hops;
};

}  // namespace wayline::viewer
