#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "server/spaces/mesh/mesh_view.h"

// The questions about a mesh that need no search for a path. The nearest point, the height and
// reachability are MeshView's Locate, StandAt and Reaches.

namespace wayline::server {

struct MeshRay {
  bool clear = false;
  MeshSpot end;         // On the ground.
  double fraction = 0;  // Of the line's length, up to `end`.
  Point2 normal;        // Unless it is clear: of length 1, and pointing away from the wall.
  // Of the walk up to `end`. Along an edge it takes the cheaper side.
  double cost = 0;
};

// Walks straight toward `to`, on whatever storey the ground leads to. It may run along a wall and
// graze a corner, but never passes where polygons only touch. It takes time for the polygons that
// it crosses.
MeshRay CastRay(const MeshView& view, const MeshSpot& from, Point2 to);

// The part of a line that a polygon holds, as distances from the line's start.
struct MeshStretch {
  PolygonId polygon;
  double begin;
  double end;
};

// A line along the side of a ramp leads to two storeys. This takes the one that is nearer to `to`.
// It may also list the ground under the walk, in order of `begin`; along an edge, both sides.
MeshRay CastRay(const MeshView& view, const MeshSpot& from, Point3 to,
                std::vector<MeshStretch>* ground);

// A point drawn evenly, by area seen from above, from the ground that the unit can reach and that
// lies within `radius` of the start; 0 is no limit. The same seed gives the same point on every
// server. `go_on` is called once for every 1,024 polygons; if it returns false there is no point.
std::optional<MeshSpot> RandomPoint(const MeshView& view, const MeshSpot& start, double radius,
                                    std::uint64_t seed, const std::function<bool()>& go_on);

}  // namespace wayline::server
