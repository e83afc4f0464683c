#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "maps/formats/grid_map.h"

namespace wayline::maps {

inline constexpr size_t kMaxPolygons = 1 << 20;
inline constexpr double kMaxCoordinate = 1e7;

// Y is up.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
};

using Triangle = std::array<std::uint32_t, 3>;  // Positions in a list of vertices.

// Convex seen from above, and wound either way.
struct MeshPolygon {
  std::vector<std::uint32_t> corners;  // Positions in `vertices`.
  std::uint8_t terrain = 0;            // A position in the legend.
  // The ground's true height over the polygon, in `detail_vertices`. May be empty.
  std::vector<Triangle> detail;

  bool operator==(const MeshPolygon&) const = default;
};

// As a grid's Link.
struct MeshLink {
  std::string name;
  Vec3 from;
  Vec3 to;
  double cost = 1;
  bool two_way = false;
  std::string kind;

  bool operator==(const MeshLink&) const = default;
};

// A box, or the upright cylinder that just fits in one whose width and depth are equal.
struct MeshObstacle {
  enum class Shape { kBox, kCylinder };

  std::string name;
  Shape shape = Shape::kBox;
  Vec3 min;
  Vec3 max;

  bool operator==(const MeshObstacle&) const = default;
};

// A whole navigation mesh, as files hold it. Polygons need not share their corners' numbers, and
// their edges may meet only in part: the server joins them.
struct NavMesh {
  std::vector<Vec3> vertices;
  std::vector<MeshPolygon> polygons;  // The ground under the obstacles.
  std::vector<Vec3> detail_vertices;
  std::vector<Terrain> legend;  // As a grid's. Each terrain that a file names has that name.
  // Edges that meet seen from above join if their heights differ by no more than this. It is the
  // unit's climb for what Recast made, and 0, the server's default, for other meshes.
  double join_height = 0;
  std::vector<MeshLink> links;
  std::vector<MeshObstacle> obstacles;

  bool operator==(const NavMesh&) const = default;
};

// Whether each coordinate is finite and within the limit.
absl::Status ValidatePosition(Vec3 position);

// Whether every position in a list exists, every number is finite and within its limit, and
// names are unique.
absl::Status Validate(const NavMesh& mesh);

}  // namespace wayline::maps
