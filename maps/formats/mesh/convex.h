#pragma once

#include <span>
#include <vector>

#include "maps/formats/mesh/nav_mesh.h"

// Polygons as seen from above.
namespace wayline::maps {

using Outline = std::vector<Vec3>;

// Twice the area of the triangle, with a sign that tells which way it turns.
inline double Turn(Vec3 a, Vec3 b, Vec3 c) {
  return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

// Convex polygons that cover just what `outline` does, wound as it is and with its own corners.
// None if it has no area or crosses itself.
std::vector<Outline> ConvexPieces(Outline outline);

// The point of a convex polygon that is nearest to `point`, at the height of `point`.
Vec3 NearestFromAbove(std::span<const Vec3> convex, Vec3 point);

}  // namespace wayline::maps
