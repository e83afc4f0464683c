#include "server/algorithms/mesh/follow_ground.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace wayline::server {
namespace {

// The heights under one straight walk.
class GroundProfile {
 public:
  GroundProfile(const MeshView& view, const MeshSpot& from, const MeshSpot& to)
      : view_(view), from_(from), to_(to), length_(Distance(from.at(), to.at())) {}

  // Adds those after the walk's first point. False if the budget refuses.
  bool AddPointsTo(std::vector<MeshSpot>& points, Budget& budget) {
    if (length_ > kMeshEpsilon && !FindStretches(budget)) return false;
    samples_ = {{0, from_}};
    double covered = 0;
    for (const Stretch& stretch : stretches_) {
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

  // Distances are along the walk.
  struct Stretch {
    double begin;
    double end;
    PolygonId polygon;
  };
  struct Sample {
    double distance;
    MeshSpot spot;
  };

  double Along(Point2 point) const {
    return Dot(to_.at() - from_.at(), point - from_.at()) / length_;
  }
  double Aside(Point2 point) const {
    return Cross(to_.at() - from_.at(), point - from_.at()) / length_;
  }

  // The part of the walk's line that a segment meets, which is empty if the first is the greater.
  std::pair<double, double> Meeting(Point2 a, Point2 b) const {
    const double a_aside = Aside(a);
    const double b_aside = Aside(b);
    const bool a_on = std::abs(a_aside) <= kMeshEpsilon;
    const bool b_on = std::abs(b_aside) <= kMeshEpsilon;
    if (a_on && b_on) return std::minmax({Along(a), Along(b)});
    if (!a_on && !b_on && (a_aside > 0) == (b_aside > 0)) return {HUGE_VAL, -HUGE_VAL};
    const double share = a_on || b_on ? static_cast<double>(b_on) : a_aside / (a_aside - b_aside);
    const double distance = Along(Between(a, b, share));
    return {distance, distance};
  }

  // Goes from polygon to polygon through the edges that the walk touches.
  bool FindStretches(Budget& budget) {
    std::vector<PolygonId> waiting = {from_.polygon};
    absl::flat_hash_set<PolygonId> found = {from_.polygon};
    while (!waiting.empty()) {
      Stretch stretch = {HUGE_VAL, -HUGE_VAL, waiting.back()};
      waiting.pop_back();
      const WalkablePolygon& polygon = view_.mesh()[stretch.polygon];
      if (!budget.Work(polygon.corners.size())) return false;
      for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
        const auto [begin, end] =
            Meeting(polygon.corners[i].at, polygon.corners[polygon.Next(i)].at);
        stretch.begin = std::min(stretch.begin, begin);
        stretch.end = std::max(stretch.end, std::min(end, length_));
        const PolygonId across = view_.Across(polygon.corners[i]);
        if (across != kNoPolygon && end >= -kMeshEpsilon && begin <= length_ + kMeshEpsilon &&
            found.insert(across).second) {
          waiting.push_back(across);
        }
      }
      stretches_.push_back(stretch);
    }
    std::ranges::stable_sort(stretches_, {}, &Stretch::begin);
    return true;
  }

  bool SampleStretch(PolygonId polygon, double begin, double end, Budget& budget) {
    std::vector<double> distances = {begin, end};
    view_.content().ForEachTriangle(polygon, [&](const GroundTriangle& triangle) {
      for (int i = 0; i < 3; ++i) {
        const double distance =
            Meeting(FromAbove(triangle[i]), FromAbove(triangle[(i + 1) % 3])).first;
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
  std::vector<Stretch> stretches_;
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
