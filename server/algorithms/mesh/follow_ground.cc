#include "server/algorithms/mesh/follow_ground.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "server/spaces/mesh/mesh_queries.h"

namespace wayline::server {
namespace {

// The heights under one straight walk.
class GroundProfile {
 public:
  GroundProfile(const MeshView& view, const MeshSpot& from, const MeshSpot& to)
      : view_(view), from_(from), to_(to), length_(Distance(from.at(), to.at())) {}

  // Adds those after the walk's first point. False if the budget refuses.
  bool AddPointsTo(std::vector<MeshSpot>& points, Budget& budget) {
    std::vector<MeshStretch> ground;
    CastRay(view_, from_, to_.point, &ground);
    samples_ = {{0, from_}};
    double covered = 0;
    for (const MeshStretch& stretch : ground) {
      if (stretch.end <= covered + kMeshEpsilon) continue;
      if (!SampleStretch(stretch.polygon, covered, stretch.end, budget)) return false;
      covered = stretch.end;
    }
    Add({length_, to_});
    if (!budget.Reserve(2 * samples_.size() * sizeof(MeshSpot))) return false;
    for (std::size_t i = 1; i < samples_.size(); ++i) points.push_back(samples_[i].spot);
    return true;
  }

 private:
  static constexpr double kLevel = 1e-4;  // A smaller change of height is not worth a point.

  struct Sample {
    double distance;
    MeshSpot spot;
  };

  // How far along the walk's line a segment crosses it, or begins on it. Infinite if neither.
  double DistanceAcross(Point2 a, Point2 b) const {
    const Point2 direction = (to_.at() - from_.at()) * (1 / length_);
    const double a_aside = Cross(direction, a - from_.at());
    const double b_aside = Cross(direction, b - from_.at());
    if (std::abs(a_aside) <= kMeshEpsilon) return Dot(direction, a - from_.at());
    if ((a_aside > 0) == (b_aside > 0)) return HUGE_VAL;
    return Dot(direction, Between(a, b, a_aside / (a_aside - b_aside)) - from_.at());
  }

  bool SampleStretch(PolygonId polygon, double begin, double end, Budget& budget) {
    std::vector<double> distances = {begin, end};
    view_.content().ForEachTriangle(polygon, [&](const GroundTriangle& triangle) {
      for (int i = 0; i < 3; ++i) {
        const double distance =
            DistanceAcross(FromAbove(triangle[i]), FromAbove(triangle[(i + 1) % 3]));
        if (distance > begin && distance < end) distances.push_back(distance);
      }
    });
    std::ranges::sort(distances);
    for (const double distance : distances) {
      if (!budget.Work(distances.size())) return false;
      Add({distance, SpotOn(view_, polygon, Between(from_.at(), to_.at(), distance / length_))});
    }
    return true;
  }

  // Replaces the last sample if the slope does not change there.
  void Add(const Sample& sample) {
    const auto in_profile = [](const Sample& s) { return Point2{s.distance, s.spot.point.y}; };
    if (samples_.size() > 1) {
      const double off = DistanceToSegment(in_profile(samples_.end()[-2]), in_profile(sample),
                                           in_profile(samples_.back()));
      if (off < kLevel) samples_.pop_back();
    }
    samples_.push_back(sample);
  }

  const MeshView& view_;
  const MeshSpot from_;
  const MeshSpot to_;
  const double length_;

  std::vector<Sample> samples_;
};

}  // namespace

void FollowGround(const MeshView& view, Budget& budget, MeshRoute& route) {
  MeshRoute followed = {.points = {route.points.front()}};
  for (std::size_t i = 0; i + 1 < route.points.size(); ++i) {
    const MeshSpot& to = route.points[i + 1];
    if (const MeshLink* link = route.LinkAt(i)) {
      followed.links.push_back({followed.points.size() - 1, link});
      followed.points.push_back(to);
    } else if (!GroundProfile(view, route.points[i], to).AddPointsTo(followed.points, budget)) {
      return;
    }
  }
  route = std::move(followed);
}

}  // namespace wayline::server
