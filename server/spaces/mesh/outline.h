#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "server/spaces/mesh/walkable_mesh.h"

namespace wayline::server {

// The corners of a flat convex shape, in order.
using Outline = absl::InlinedVector<Point3, 12>;

// What lies to one side of a line, seen from above.
struct HalfPlane {
  Point2 through;
  Point2 outward;  // Of length 1.

  // Negative inside.
  double Beyond(Point2 point) const { return Dot(point - through, outward); }
};

// Keeps the part where `beyond`, a linear function of a Point3, is not positive.
template <typename Beyond>
void Clip(Outline& outline, Beyond beyond) {
  Outline kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point3 a = outline[i];
    const Point3 b = outline[i + 1 == outline.size() ? 0 : i + 1];
    const double beyond_a = beyond(a);
    const double beyond_b = beyond(b);
    if (beyond_a <= 0) kept.push_back(a);
    if (beyond_a * beyond_b >= 0) continue;
    const double share = beyond_a / (beyond_a - beyond_b);
    kept.push_back(AtHeight(Between(FromAbove(a), FromAbove(b), share), a.y + (b.y - a.y) * share));
  }
  outline = std::move(kept);
}

// Keeps the part that is at least `depth` inside all of them.
inline void ClipToAll(Outline& outline, std::span<const HalfPlane> sides, double depth = 0) {
  for (const HalfPlane& side : sides) {
    if (outline.empty()) return;
    Clip(outline, [&](Point3 point) { return side.Beyond(FromAbove(point)) + depth; });
  }
}

// At height 0.
inline Outline OutlineOf(const WalkablePolygon& polygon) {
  Outline outline;
  for (const MeshCorner& corner : polygon.corners) outline.push_back(AtHeight(corner.at, 0));
  return outline;
}

}  // namespace wayline::server
