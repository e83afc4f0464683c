#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "server/spaces/map_view.h"

namespace wayline::server {

enum class Heuristic : std::uint8_t { kZero, kManhattan, kEuclidean, kOctile, kChebyshev };

inline Heuristic TightestHeuristic(Diagonal rule) {
  return rule == Diagonal::kNone ? Heuristic::kManhattan : Heuristic::kOctile;
}

// Whether it never overestimates a grid path. Those that do not are also consistent.
inline bool IsAdmissible(Heuristic heuristic, Diagonal rule) {
  return heuristic != Heuristic::kManhattan || rule == Diagonal::kNone;
}

// Whether the path of fewest steps is also the cheapest.
inline bool AllStepsCostTheSame(const MapView& view) {
  return view.uniform() && view.diagonal() == Diagonal::kNone;
}

// A heuristic priced at the view's cheapest terrain.
class Metric {
 public:
  Metric(Heuristic heuristic, const MapView& view)
      : euclidean_(heuristic == Heuristic::kEuclidean) {
    const auto [straight, diagonal] = view.cheapest_step();
    if (heuristic != Heuristic::kZero) per_longer_ = straight;
    if (heuristic == Heuristic::kManhattan) per_shorter_ = straight;
    if (heuristic == Heuristic::kOctile) per_shorter_ = diagonal - straight;
    // Step costs are rounded, so a diagonal can be a hair cheaper than √2 straight steps.
    if (euclidean_) per_longer_ = std::min(straight, diagonal / std::sqrt(2.0));
  }

  // For distances along each axis, which are not negative.
  double operator()(double dx, double dy) const {
    if (euclidean_) return per_longer_ * std::sqrt(dx * dx + dy * dy);
    return per_longer_ * std::max(dx, dy) + per_shorter_ * std::min(dx, dy);
  }

  double Between(Cell a, Cell b) const { return (*this)(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

 private:
  bool euclidean_;
  double per_longer_ = 0;
  double per_shorter_ = 0;
};

}  // namespace wayline::server
