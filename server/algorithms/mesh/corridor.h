#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/algorithms/mesh/trip.h"

namespace wayline::server {

// An edge that a route crosses, or a point that it must pass.
struct Portal {
  static Portal At(Point2 point, PolygonId onward) { return {point, point, 0, onward}; }

  Point2 PointAt(double part) const { return part == 1 ? left : Between(right, left, part); }
  Point2 point() const { return PointAt(share); }

  Point2 right;
  Point2 left;
  double share = 0;               // Of the way from right to left, at which it is crossed.
  PolygonId onward = kNoPolygon;  // That holds this portal and, but for a hop, the next.
  const MeshHop* hop = nullptr;   // That leads from here to the next portal.
};

// A route as the portals of its polygons, from its start to its target. Any shares make it a route
// that can be walked.
struct Corridor {
  double Cost(const MeshView& view) const;
  // Moves the crossings to where they cost least, to within a small part of each portal. The route
  // is then no dearer than it was, nor than the corridor's shortest.
  void Cheapen(const MeshTrip& trip, Budget& budget);
  // Adds the route to an empty one.
  void Trace(const MeshView& view, MeshRoute& route) const;

  std::vector<Portal> portals;
  const MeshEnd* start = nullptr;
  const MeshTarget* target = nullptr;
};

}  // namespace wayline::server
