#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "server/algorithms/mesh/trip.h"

namespace wayline::server {

// The least length that can be left of a trip, with a link counted as so much of the cheapest
// ground. It holds however cheap the links are.
class MeshEstimate {
 public:
  explicit MeshEstimate(const MeshTrip& trip);

  // False if entering a polygon by this edge can only lead back out by it.
  bool MayLeadOn(EdgeId edge) const { return plan_.Beyond(edge).HasAnyOf(target_ranks_); }

  double From(Point2 point) const { return LeastOf(beacons_, point); }
  // For a route that goes straight from `eye` to some point between `right` and `left`.
  double Through(Point2 eye, Point2 right, Point2 left) const {
    double least = HUGE_VAL;
    for (const Beacon& beacon : beacons_) {
      double length = DistanceThrough(eye, right, left, beacon.at) + beacon.offset;
      if (beacon.offset < beacon.floor) {
        length = std::max(length, DistanceToSegment(right, left, eye) + beacon.floor);
      }
      least = std::min(least, length);
    }
    return least;
  }

 private:
  static constexpr std::size_t kMostOfAKind = 6;

  // Stands for some targets or links. What is left by way of them is at least the distance to `at`
  // plus `offset`, and at least `floor`.
  struct Beacon {
    Point2 at;
    double offset;
    double floor;
  };
  using Beacons = absl::InlinedVector<Beacon, 2 * kMostOfAKind>;

  static void Add(const Beacon& beacon, Beacons& beacons);

  static double LeastOf(const Beacons& beacons, Point2 point) {
    double least = HUGE_VAL;
    for (const Beacon& beacon : beacons) {
      least = std::min(least, std::max(Distance(point, beacon.at) + beacon.offset, beacon.floor));
    }
    return least;
  }

  static double DistanceThrough(Point2 eye, Point2 right, Point2 left, Point2 goal) {
    // A goal on the eye's side is as far as its mirror image.
    const Point2 along = left - right;
    if (const double aside = Cross(along, goal - right); aside > 0) {
      goal = goal + Point2{along.z, -along.x} * (2 * aside / Dot(along, along));
    }
    const bool past_right = Cross(right - eye, goal - eye) < 0;
    const bool past_left = Cross(left - eye, goal - eye) > 0;
    // Both or neither. Rounding decides those for an eye in line, and the straight way is a bound.
    if (past_right == past_left) return Distance(eye, goal);
    const Point2 turn = past_right ? right : left;
    return Distance(eye, turn) + Distance(turn, goal);
  }

  const Floorplan& plan_;
  absl::InlinedVector<std::uint32_t, 8> target_ranks_;  // Sorted.
  Beacons beacons_;
};

}  // namespace wayline::server
