#include "server/spaces/mesh/surface.h"

#include <numeric>
#include <optional>
#include <utility>

namespace wayline::server {
namespace {

std::vector<std::uint32_t> StartsOfRuns(const std::vector<std::uint32_t>& counts,
                                        std::uint32_t each) {
  std::vector<std::uint32_t> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0U);
  for (std::uint32_t& start : starts) start *= each;
  return starts;
}

std::optional<double> HeightWithin(const GroundTriangle& triangle, Point2 point) {
  const Point2 a = FromAbove(triangle[0]) - point;
  const Point2 b = FromAbove(triangle[1]) - point;
  const Point2 c = FromAbove(triangle[2]) - point;
  const double of_a = Cross(b, c);
  const double of_b = Cross(c, a);
  const double of_c = Cross(a, b);
  const double all = of_a + of_b + of_c;
  if (of_a * all < 0 || of_b * all < 0 || of_c * all < 0) return std::nullopt;
  // The weights of a triangle without width are only rounding.
  if (all * all <= kMeshEpsilon * kMeshEpsilon * Dot(b - a, b - a)) return std::nullopt;
  const double y = triangle[0].y;
  return y + ((triangle[1].y - y) * of_b + (triangle[2].y - y) * of_c) / all;
}

}  // namespace

Surface::Surface(MeshSource source)
    : source_(std::move(source)),
      first_corner_(StartsOfRuns(source_.corner_counts, 1)),
      first_detail_(StartsOfRuns(source_.detail_counts, 3)) {}

double Surface::HeightAt(std::uint32_t polygon, Point2 point) const {
  std::optional<double> height;
  ForEachTriangle(polygon, [&](const GroundTriangle& triangle) {
    if (!height) height = HeightWithin(triangle, point);
  });
  if (height) return *height;

  double least = HUGE_VAL;
  double nearest = 0;
  ForEachTriangle(polygon, [&](const GroundTriangle& triangle) {
    for (int i = 0; i < 3; ++i) {
      const Point3 a = triangle[i];
      const Point3 b = triangle[(i + 1) % 3];
      const double distance = DistanceToSegment(FromAbove(a), FromAbove(b), point);
      if (distance >= least) continue;
      least = distance;
      nearest = a.y + (b.y - a.y) * NearestShare(FromAbove(a), FromAbove(b), point);
    }
  });
  return nearest;
}

std::size_t Surface::heap_bytes() const {
  return source_.heap_bytes() +
         (first_corner_.size() + first_detail_.size()) * sizeof(std::uint32_t);
}

}  // namespace wayline::server
