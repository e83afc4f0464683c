#pragma once

#include <string>
#include <variant>

#include "server/world/links.h"

// What edits of a mesh speak of. The mesh itself is in spaces/mesh.

namespace wayline::server {

// Y is up.
struct Point3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point3&) const = default;
};

// Its sides lie along the axes.
struct Box3 {
  Point3 min;
  Point3 max;

  bool operator==(const Box3&) const = default;
};

// Upright.
struct Cylinder {
  Point3 base;  // The centre of its foot.
  double radius = 0;
  double height = 0;

  bool operator==(const Cylinder&) const = default;
};

using ObstacleShape = std::variant<Box3, Cylinder>;

// Removes the ground inside it, on the storeys that it touches. As a change it is placed, or moved
// if it exists.
struct MeshObstacle {
  std::string name;
  ObstacleShape shape;

  bool operator==(const MeshObstacle&) const = default;
};

// As a change it is added, or moved if it exists.
using MeshLink = BasicLink<Point3>;

}  // namespace wayline::server
