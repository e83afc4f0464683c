#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/world/mesh_parts.h"

namespace wayline::server {

// At this size a double's last bit is a fiftieth of kMeshEpsilon.
inline constexpr double kMaxMeshCoordinate = 1e8;
// A point this near to a polygon is in it. Polygons are convex to within less than this.
inline constexpr double kMeshEpsilon = 1e-6;

// A point or a direction seen from above.
struct Point2 {
  double x = 0;
  double z = 0;

  bool operator==(const Point2&) const = default;
};

constexpr Point2 operator+(Point2 a, Point2 b) { return {a.x + b.x, a.z + b.z}; }
constexpr Point2 operator-(Point2 a, Point2 b) { return {a.x - b.x, a.z - b.z}; }
constexpr Point2 operator*(Point2 a, double factor) { return {a.x * factor, a.z * factor}; }
constexpr double Dot(Point2 a, Point2 b) { return a.x * b.x + a.z * b.z; }
// Positive if `b` turns left from `a`. Left is as on paper with x to the right and z upward.
constexpr double Cross(Point2 a, Point2 b) { return a.x * b.z - a.z * b.x; }
inline double Length(Point2 a) { return std::sqrt(Dot(a, a)); }
inline double Distance(Point2 a, Point2 b) { return Length(b - a); }
constexpr Point2 Between(Point2 a, Point2 b, double share) { return a + (b - a) * share; }

constexpr Point2 FromAbove(Point3 point) { return {point.x, point.z}; }
constexpr Point3 AtHeight(Point2 point, double y) { return {point.x, y, point.z}; }
inline double Distance3(Point3 a, Point3 b) {
  const Point2 level = FromAbove(b) - FromAbove(a);
  return std::sqrt(Dot(level, level) + (b.y - a.y) * (b.y - a.y));
}

// How far from `a` to `b`, from 0 to 1, lies the point that is nearest to `point`.
inline double NearestShare(Point2 a, Point2 b, Point2 point) {
  const double square = Dot(b - a, b - a);
  return square == 0 ? 0 : std::clamp(Dot(point - a, b - a) / square, 0.0, 1.0);
}
inline double DistanceToSegment(Point2 a, Point2 b, Point2 point) {
  return Length((b - a) * NearestShare(a, b, point) - (point - a));
}

// Holds nothing, and so grows to just what it is given.
inline constexpr Box3 kEmptyBox = {{HUGE_VAL, HUGE_VAL, HUGE_VAL},
                                   {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

inline void Include(Box3& box, const Box3& other) {
  box.min = {std::min(box.min.x, other.min.x), std::min(box.min.y, other.min.y),
             std::min(box.min.z, other.min.z)};
  box.max = {std::max(box.max.x, other.max.x), std::max(box.max.y, other.max.y),
             std::max(box.max.z, other.max.z)};
}
inline void Include(Box3& box, Point3 point) { Include(box, Box3{point, point}); }
// By `sideways` in x and z, and by `upward` both above and below.
constexpr Box3 Grown(const Box3& box, double sideways, double upward) {
  return {{box.min.x - sideways, box.min.y - upward, box.min.z - sideways},
          {box.max.x + sideways, box.max.y + upward, box.max.z + sideways}};
}
// Boxes that only touch do too.
constexpr bool Overlap(const Box3& a, const Box3& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z &&
         a.min.y <= b.max.y && b.min.y <= a.max.y;
}

// For messages: "1,0,2.5".
std::string DescribePoint(Point3 point);
// Refuses a coordinate that is not finite or is past the limit. `what` is "the goal", say.
absl::Status CheckPoint(Point3 point, std::string_view what);

}  // namespace wayline::server
