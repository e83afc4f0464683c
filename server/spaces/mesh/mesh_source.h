#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "server/spaces/mesh/geometry.h"
#include "server/world/legend.h"

namespace wayline::server {

inline constexpr std::size_t kMaxMeshPolygons = std::size_t{1} << 20;
inline constexpr std::size_t kMaxMeshVertices = std::size_t{1} << 23;
inline constexpr std::size_t kMaxMeshCorners = std::size_t{1} << 23;  // Of all polygons together.
inline constexpr std::size_t kMaxDetailTriangles = std::size_t{1} << 23;
// These two are of one polygon.
inline constexpr std::size_t kMaxPolygonCorners = 1024;
inline constexpr std::size_t kMaxPolygonTriangles = 4096;

inline constexpr double kDefaultJoinHeight = 0.05;

// A mesh as it is uploaded, stored and downloaded: convex polygons of either winding, which need
// not share vertices or whole edges.
struct MeshSource {
  std::vector<Terrain> legend;
  // Edges that meet seen from above join if their heights differ by no more than this. 0 takes the
  // default.
  double join_height = 0;

  std::vector<Point3> vertices;
  std::vector<std::uint32_t> corner_counts;  // By polygon.
  std::vector<std::uint32_t> corners;        // Vertices: those of each polygon in turn.
  std::vector<std::uint32_t> terrains;       // By polygon.
  // By polygon, or empty: how many triangles give its heights. With none its corners give them.
  std::vector<std::uint32_t> detail_counts;
  std::vector<std::uint32_t> detail_corners;  // Vertices: three for each triangle in turn.

  std::size_t heap_bytes() const;
  bool operator==(const MeshSource&) const = default;
};

// Refuses sizes past the limits. An upload asks this before it allocates anything.
absl::Status CheckMeshSize(std::size_t vertices, std::size_t polygons, std::size_t corners,
                           std::size_t detail_triangles);

// Refuses lists that disagree, a vertex or a terrain that is not there, and numbers out of range.
absl::Status CheckMeshSource(const MeshSource& source);

}  // namespace wayline::server
