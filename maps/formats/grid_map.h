#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "maps/formats/cell.h"
#include "maps/formats/color.h"
#include "maps/formats/topology.h"

namespace wayline::maps {

inline constexpr int kMaxFloors = 64;
inline constexpr size_t kMaxLinks = 65'536;
inline constexpr double kMaxLinkCost = 1'000'000;

struct Terrain {
  std::string symbol;  // One Unicode character, in UTF-8.
  double cost = 1;     // Of entering a cell; kept while `blocked`, but not used.
  bool blocked = false;
  std::string name;            // Optional, for people.
  std::optional<Color> color;  // For pictures and the viewer, which else choose one.

  bool operator==(const Terrain&) const = default;
};

// Where the grid lies in the game's world. The origin is the grid's corner with the least world
// coordinates: top left, or bottom left when y points up.
struct Placement {
  double cell_size = 1;
  double origin_x = 0;
  double origin_y = 0;
  bool y_up = false;

  bool operator==(const Placement&) const = default;
};

// A step from one position to another, on any floors: stairs, a drop, a teleporter.
struct Link {
  std::string name;  // Unique among the map's links.
  Cell from;
  Cell to;
  double cost = 1;  // Of the whole step, from 0.
  bool two_way = false;
  std::string kind;  // A word by which a query can rule it out; may be empty.
  int max_size = 0;  // Larger units cannot take it; 0 is no limit.

  bool operator==(const Link&) const = default;
};

// Covers cells until it is removed.
struct Obstacle {
  std::string name;  // Unique among the map's obstacles.
  std::vector<Rect> rects;
  std::uint8_t terrain = 0;  // A position in the legend.
  bool hazard = false;       // Shows only where what lies beneath is passable.

  bool operator==(const Obstacle&) const = default;
};

// A whole map, as files hold it.
struct GridMap {
  int width = 0;  // Of each floor, like the height.
  int height = 0;
  std::vector<Terrain> legend;  // At most 256, among them "." and "#".
  // What lies under the obstacles, as positions in `legend`: row by row from the top left, and
  // floor by floor.
  std::vector<std::uint8_t> cells;
  Placement placement;
  Topology topology = Topology::kSquare;
  int floors = 1;
  std::vector<Link> links;
  std::vector<Obstacle> obstacles;  // Where they overlap, the last shows.

  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.x < width && cell.y >= 0 && cell.y < height && cell.floor >= 0 &&
           cell.floor < floors;
  }

  // The position in `cells` of a cell that the map contains.
  size_t IndexOf(Cell cell) const {
    return (static_cast<size_t>(cell.floor) * height + cell.y) * width + cell.x;
  }

  bool operator==(const GridMap&) const = default;
};

// Whether the map keeps the contract above.
absl::Status Validate(const GridMap& map);
absl::Status ValidateLegend(const std::vector<Terrain>& legend);
absl::Status ValidateLinks(const GridMap& map);

// The cells as they show: `map.cells` with the obstacles painted in.
std::vector<std::uint8_t> VisibleCells(const GridMap& map);

// One of the map's floors as it shows, without links or obstacles.
GridMap VisibleFloor(const GridMap& map, int floor);

}  // namespace wayline::maps
