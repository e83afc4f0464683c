#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/index/mesh_sight/mesh_route.h"
#include "server/search/budget.h"
#include "server/spaces/mesh/mesh_view.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

using EdgeId = std::uint32_t;
inline constexpr EdgeId kNoEdge = UINT32_MAX;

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
    bool full_circle;  // Or more, as round the end of a wall with no thickness.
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
  // In a dead end, which no link leaves: the polygon's edge that leads out. Otherwise kNoEdge.
  EdgeId WayOut(PolygonId polygon) const { return faces_[polygon].way_out; }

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
    EdgeId way_out = kNoEdge;
    bool dented = false;
  };

  void CopyPolygons(const MeshView& view);
  void AddIfCorner(EdgeId wall);
  void FindDeadEnds(const MeshView& view);

  std::vector<Point2> points_;
  std::vector<Face> faces_;  // By polygon, and one more.
  std::vector<Edge> edges_;
  std::vector<Corner> corners_;
};

}  // namespace wayline::server
