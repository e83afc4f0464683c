#pragma once

#include <string>
#include <variant>
#include <vector>

#include "server/world/cell.h"
#include "server/world/legend.h"

namespace wayline::server {

// Gives cells a terrain. Under an obstacle, it shows once the obstacle is removed.
struct Paint {
  TerrainRef terrain;
  std::vector<Rect> rects;

  bool operator==(const Paint&) const = default;
};

// Covers cells until it is removed. As a change it is placed on top, or moved if it exists.
struct Obstacle {
  std::string name;
  std::vector<Rect> rects;
  TerrainRef terrain = std::string("#");

  bool operator==(const Obstacle&) const = default;
};

struct RemoveObstacle {
  std::string name;

  bool operator==(const RemoveObstacle&) const = default;
};

using Change = std::variant<Paint, Obstacle, RemoveObstacle>;

}  // namespace wayline::server
