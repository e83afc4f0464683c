#include <array>
#include <random>

#include "server/spaces/mesh/mesh_queries.h"
#include "server/spaces/mesh/outline.h"

namespace wayline::server {
namespace {

// The signed area of the part of a triangle that is within `radius` of its first corner, the
// origin.
double AreaOfWedge(Point2 a, Point2 b, double radius) {
  const auto sector = [&](Point2 from, Point2 to) {
    return radius * radius * std::atan2(Cross(from, to), Dot(from, to)) / 2;
  };
  if (std::max(Length(a), Length(b)) <= radius) return Cross(a, b) / 2;
  const Point2 edge = b - a;
  const double nearest = -Dot(a, edge) / Dot(edge, edge);
  const Point2 foot = a + edge * nearest;
  const double half_chord =
      std::sqrt(std::max(0.0, radius * radius - Dot(foot, foot))) / Length(edge);
  const double enters = std::clamp(nearest - half_chord, 0.0, 1.0);
  const double leaves = std::clamp(nearest + half_chord, 0.0, 1.0);
  const Point2 in = Between(a, b, enters);
  const Point2 out = Between(a, b, leaves);
  return (enters > 0 ? sector(a, in) : 0) + Cross(in, out) / 2 + (leaves < 1 ? sector(out, b) : 0);
}

class PointDrawer {
 public:
  PointDrawer(Point2 centre, double radius, std::uint64_t seed)
      : centre_(centre), radius_(radius), random_(seed) {}

  // Whether the polygon takes the place of the one chosen so far. In the end each has had a chance
  // in proportion to its area within the radius.
  bool Chooses(const WalkablePolygon& polygon) {
    if (radius_ != HUGE_VAL && Distance(polygon.NearestTo(centre_), centre_) >= radius_)
      return false;
    double area = 0;
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i)
      area += AreaOfWedge(polygon.corners[i].at - centre_,
                          polygon.corners[polygon.Next(i)].at - centre_, radius_);
    total_ += area;
    return Share() * total_ < area;
  }

  Point2 DrawFrom(const WalkablePolygon& polygon) {
    constexpr int kMostTries = 1000;
    Outline outline = OutlineOf(polygon);
    for (const Point2 outward : {Point2{1, 0}, Point2{0, 1}, Point2{-1, 0}, Point2{0, -1}}) {
      if (radius_ != HUGE_VAL)
        ClipToAll(outline, std::array{HalfPlane{centre_, outward}}, -radius_);
    }
    for (int tries = 0; tries < kMostTries && !outline.empty(); ++tries) {
      const Point2 point = DrawWithin(outline);
      if (Distance(point, centre_) <= radius_) return point;
    }
    return polygon.NearestTo(centre_);  // Next to nothing of it is within the radius.
  }

 private:
  // The standard distributions differ between libraries.
  double Share() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  Point2 DrawWithin(const Outline& outline) {
    const Point2 pivot = FromAbove(outline[0]);
    std::array<Point2, 2> chosen = {};
    double total = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
      const std::array sides = {FromAbove(outline[i - 1]) - pivot, FromAbove(outline[i]) - pivot};
      const double area = Cross(sides[0], sides[1]);
      total += area;
      if (Share() * total < area) chosen = sides;
    }
    const double outward = std::sqrt(Share());
    return pivot + Between(chosen[0], chosen[1], Share()) * outward;
  }

  Point2 centre_;
  double radius_;
  std::mt19937_64 random_;
  double total_ = 0;
};

}  // namespace

std::optional<MeshSpot> RandomPoint(const MeshView& view, const MeshSpot& start, double radius,
                                    std::uint64_t seed, const std::function<bool()>& go_on) {
  constexpr std::size_t kPolygonsPerAsk = 1024;
  if (radius == 0) radius = HUGE_VAL;
  const auto is_reached = view.ReachedFrom(start);
  PointDrawer drawer(start.at(), radius, seed);
  PolygonId chosen = start.polygon;
  std::size_t seen = 0;
  bool stopped = false;
  view.content().ForEachPolygonIn(
      Grown({start.point, start.point}, radius, HUGE_VAL), [&](PolygonId id) {
        stopped = stopped || (++seen % kPolygonsPerAsk == 0 && !go_on());
        if (!stopped && view.IsOpen(id) && is_reached(id) && drawer.Chooses(view.mesh()[id]))
          chosen = id;
      });
  if (stopped) return std::nullopt;
  const Point2 point = drawer.DrawFrom(view.mesh()[chosen]);
  return MeshSpot{AtHeight(point, view.content().HeightAt(chosen, point)), chosen};
}

}  // namespace wayline::server
