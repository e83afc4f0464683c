#pragma once

#include <string>
#include <variant>
#include <vector>

#include "server/world/floors.h"
#include "server/world/legend.h"
#include "server/world/links.h"
#include "server/world/mesh_parts.h"

namespace wayline::server {

// Gives cells a terrain. Under an obstacle, it shows once the obstacle is removed.
struct Paint {
  TerrainRef terrain;
  std::vector<FloorRect> rects;

  bool operator==(const Paint&) const = default;
};

// Covers cells until it is removed. As a change it is placed on top, or moved if it exists.
struct Obstacle {
  std::string name;
  std::vector<FloorRect> rects;
  TerrainRef terrain = std::string("#");
  // It shows only where what lies beneath is passable in the legend, so it never opens a wall.
  bool hazard = false;

  bool operator==(const Obstacle&) const = default;
};

struct RemoveObstacle {
  std::string name;

  bool operator==(const RemoveObstacle&) const = default;
};

// A link as users name it. As a change it is added, or moved if it exists.
using PlacedLink = BasicLink<Place>;

struct RemoveLink {
  std::string name;

  bool operator==(const RemoveLink&) const = default;
};

// The last two are for meshes, which share only the removals with grids.
using Change =
    std::variant<Paint, Obstacle, RemoveObstacle, PlacedLink, RemoveLink, MeshObstacle, MeshLink>;

inline bool IsRemoval(const Change& change) {
  return std::holds_alternative<RemoveObstacle>(change) ||
         std::holds_alternative<RemoveLink>(change);
}

}  // namespace wayline::server
