#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/index/mesh_sight/mesh_route.h"
#include "server/search/budget.h"
#include "server/spaces/mesh/mesh_view.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

using EdgeId = std::uint32_t;
inline constexpr EdgeId kNoEdge = UINT32_MAX;

// A run of ranks, which may wrap round past the largest number. By default it is all of them.
struct RankRun {
  // `ranks` are sorted.
  bool HasAnyOf(std::span<const std::uint32_t> ranks) const {
    if (ranks.size() <= 1) return !ranks.empty() && ranks.front() - first < count;
    if (count == UINT32_MAX) return true;
    const auto next = std::ranges::lower_bound(ranks, first);
    return (next == ranks.end() ? ranks.front() : *next) - first < count;
  }

  std::uint32_t first = 0;
  std::uint32_t count = UINT32_MAX;
};

// A view's open polygons as flat lists, with the corners that a shortest path can turn at.
// Polygons and vertices keep their ids. Immutable.
class Floorplan : public Derived {
 public:
  static constexpr std::uint32_t kNoCorner = UINT32_MAX;

  // One side of an edge, with its polygon on its left. It also stands for that polygon's wedge at
  // the vertex that it leaves.
  struct Edge {
    VertexId from;
    EdgeId twin;           // The other side, or kNoEdge at a wall.
    std::uint32_t corner;  // That the wedge is part of, or kNoCorner.
    PolygonId polygon;
  };

  // A fan of wedges that turns left from one wall to another through more than half a circle.
  // Polygons that only touch at a vertex are in different fans.
  struct Corner {
    EdgeId first_wedge;
    EdgeId last_wedge;
    VertexId first_wall;  // The far ends of the two walls.
    VertexId last_wall;
    bool full_circle;  // Nearly, or more, as round the end of a wall with no thickness.
  };

  // The view's, which is made on first use.
  static std::shared_ptr<const Floorplan> Of(const MeshView& view);
  // The same for a query, which reserves the memory first. Null if its budget refuses.
  static std::shared_ptr<const Floorplan> Of(const MeshView& view, Budget& budget);

  explicit Floorplan(const MeshView& view);

  Point2 point(VertexId vertex) const { return points_[vertex]; }
  const Edge& edge(EdgeId id) const { return edges_[id]; }
  Point2 StartOf(EdgeId id) const { return points_[edges_[id].from]; }
  const std::vector<Corner>& corners() const { return corners_; }

  PolygonId polygon_limit() const { return faces_.size() - 1; }
  // A polygon's edges lie from the first of these up to the second. One that is not open has none.
  EdgeId FirstEdge(PolygonId polygon) const { return faces_[polygon].first_edge; }
  EdgeId EndEdge(PolygonId polygon) const { return faces_[polygon + 1].first_edge; }
  EdgeId Next(EdgeId id) const {
    const PolygonId polygon = edges_[id].polygon;
    return id + 1 == EndEdge(polygon) ? FirstEdge(polygon) : id + 1;
  }
  EdgeId Previous(EdgeId id) const {
    const PolygonId polygon = edges_[id].polygon;
    return (id == FirstEdge(polygon) ? EndEdge(polygon) : id) - 1;
  }

  // Whether rounding has left it not quite convex.
  bool IsDented(PolygonId polygon) const { return faces_[polygon].dented; }

  // Numbers the polygons so that those beyond any bridge are a run.
  std::uint32_t RankOf(PolygonId polygon) const { return faces_[polygon].rank; }
  // All the polygons that entering by this edge can be a way to, without coming back through it.
  RankRun Beyond(EdgeId id) const { return beyond_[id]; }

  // The spot's point, moved by as little as will take it off the polygon's edges. Searches run
  // between such points, so that none has a special case for an end on an edge or a corner.
  Point2 Inside(const MeshSpot& spot) const;
  // Where an edge begins, on the ground.
  MeshSpot SpotAt(const MeshView& view, EdgeId id) const {
    return SpotOn(view, edges_[id].polygon, StartOf(id));
  }
  // Adds an end for the spot, and one for each polygon that holds its point but does not adjoin.
  void AddEnds(const MeshView& view, const MeshSpot& spot, int index,
               std::vector<MeshEnd>& ends) const;

  std::size_t bytes() const override;

 private:
  struct Face {
    EdgeId first_edge = 0;
    std::uint32_t rank = 0;
    bool dented = false;
  };

  void CopyPolygons(const MeshView& view);
  void AddIfCorner(EdgeId wall);
  void FindBridges(const MeshView& view);

  std::vector<Point2> points_;
  std::vector<Face> faces_;  // By polygon, and one more.
  std::vector<Edge> edges_;
  std::vector<RankRun> beyond_;  // By edge.
  std::vector<Corner> corners_;
};

}  // namespace wayline::server
