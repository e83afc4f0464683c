// The boxes and cylinders that are obstacles on a mesh.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/v1/meshes.pb.h"

namespace wayline::viewer {

// An upright solid.
struct Prism {
  static Prism Of(const v1::MeshObstacle& obstacle);

  std::vector<Point> foot;  // Convex, and all at one height.
  double top = 0;
};

// Of its foot and of its top.
std::pair<double, double> HeightsOf(const v1::MeshObstacle& obstacle);
// Whether it removes the ground at this point.
bool Covers(const v1::MeshObstacle& obstacle, Point point);

// Both stand on the ground at two points that a drag gave: opposite corners, or the centre and the
// rim. They reach a little under the lower one, so that they cut uneven ground too.
v1::MeshObstacle BoxBetween(Point corner, Point opposite, double height);
v1::MeshObstacle CylinderAround(Point center, Point rim, double height);

// "crate: box 2 × 2 × 3".
std::string DescribeObstacle(const v1::MeshObstacle& obstacle);

}  // namespace wayline::viewer
