#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/spaces/mesh/geometry.h"
#include "server/world/legend.h"

namespace wayline::server {

using PolygonId = std::uint32_t;
using VertexId = std::uint32_t;
using TerrainSet = std::bitset<kMaxTerrains>;
inline constexpr PolygonId kNoPolygon = UINT32_MAX;

// A corner of a polygon, and the edge from it to the next corner.
struct MeshCorner {
  Point2 at;
  // Neighbours have the same two vertices, at the same points to the last bit, on the edge that
  // they share. Polygons that an obstacle has left touching at a mere corner may share a vertex
  // too, so walk round a vertex by `across`.
  VertexId vertex = 0;
  PolygonId across = kNoPolygon;  // None at a wall.
  std::uint32_t across_edge = 0;  // The same edge's number in that polygon, where it runs back.
  TerrainId across_terrain = 0;
};

// Convex, with its inside to the left of each edge (see Cross). Corners may lie in a straight line,
// so two polygons may share several edges, but no edge is without length.
struct WalkablePolygon {
  std::span<const MeshCorner> corners;  // Empty if the id is not in use.
  // The polygon of the mesh without obstacles that this is, or is a piece of. The list of its
  // pieces begins at that id.
  PolygonId whole = kNoPolygon;
  PolygonId next_piece = kNoPolygon;
  TerrainId terrain = 0;

  std::uint32_t Next(std::uint32_t corner) const {
    return corner + 1 == corners.size() ? 0 : corner + 1;
  }
  std::uint32_t Previous(std::uint32_t corner) const {
    return (corner == 0 ? corners.size() : corner) - 1;
  }

  // To within kMeshEpsilon.
  bool Contains(Point2 point) const;
  // The point itself if it is inside.
  Point2 NearestTo(Point2 point) const;
};

// A point of the ground, and a polygon that holds it.
struct MeshSpot {
  Point3 point;
  PolygonId polygon = kNoPolygon;

  Point2 at() const { return FromAbove(point); }
  bool operator==(const MeshSpot&) const = default;
};

// The ground of one version, seen from above, with its obstacles cut out. Each edge has one
// neighbour or none. Immutable; versions share the pages of polygons that they have not changed.
// Ids may differ between two versions, and between two servers' copies of one.
class WalkableMesh {
 public:
  class Editor;

  // Ids lie below these. A few may be unused.
  PolygonId polygon_limit() const { return polygon_limit_; }
  VertexId vertex_limit() const { return vertex_limit_; }

  const WalkablePolygon& operator[](PolygonId id) const {
    return pages_[id / kPageSize]->polygons[id % kPageSize];
  }

  // Calls `visit` with the id of each piece that is left of a polygon of the mesh without
  // obstacles. Their order depends only on the obstacles, and not on the edits that placed them.
  template <typename Visit>
  void ForEachPiece(PolygonId whole, Visit visit) const {
    if ((*this)[whole].corners.empty()) return;
    for (PolygonId id = whole; id != kNoPolygon; id = (*this)[id].next_piece) visit(id);
  }

  std::size_t polygon_count() const;
  // Whether any polygon has the terrain.
  bool Has(TerrainId terrain) const { return counts_[terrain] > 0; }

 private:
  static constexpr PolygonId kPageSize = 32;

  struct Page {
    std::array<WalkablePolygon, kPageSize> polygons;
    std::vector<MeshCorner> corners;  // What those point into.
  };

  std::vector<std::shared_ptr<const Page>> pages_;
  PolygonId polygon_limit_ = 0;
  VertexId vertex_limit_ = 0;
  std::vector<PolygonId> unused_polygons_;
  std::vector<VertexId> unused_vertices_;
  std::array<std::uint32_t, kMaxTerrains> counts_ = {};  // Of polygons, by terrain.
};

}  // namespace wayline::server
