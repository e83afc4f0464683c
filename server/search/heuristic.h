#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "server/search/chart.h"
#include "server/spaces/map_view.h"

namespace wayline::server {

// On hexes the three that follow the grid are one and the same: they count steps.
enum class Heuristic : std::uint8_t { kZero, kManhattan, kEuclidean, kOctile, kChebyshev };

inline Heuristic TightestHeuristic(Diagonal rule) {
  return rule == Diagonal::kNone ? Heuristic::kManhattan : Heuristic::kOctile;
}

// Whether it never overestimates a walk. Those that do not are also consistent.
inline bool IsAdmissible(Heuristic heuristic, const MapView& view) {
  return heuristic != Heuristic::kManhattan || view.diagonal() == Diagonal::kNone ||
         view.lattice().hex();
}

// Whether the path of fewest steps is also the cheapest.
inline bool AllStepsCostTheSame(const MapView& view) {
  return view.uniform() && !view.has_links() &&
         (view.diagonal() == Diagonal::kNone || view.lattice().hex());
}

// A heuristic for walks, priced at the view's cheapest terrain. It knows nothing of links.
class Metric {
 public:
  Metric(Heuristic heuristic, const MapView& view) {
    const auto [straight, diagonal] = view.cheapest_step();
    const bool hex = view.lattice().hex();
    if (heuristic != Heuristic::kZero) per_longer_ = straight;
    if (heuristic == Heuristic::kManhattan) per_shorter_ = straight;
    if (heuristic == Heuristic::kOctile) per_shorter_ = diagonal - straight;
    if (heuristic == Heuristic::kEuclidean) {
      shape_ = hex ? Shape::kHexLine : Shape::kSquareLine;
      // Prices are rounded, so a diagonal can be a hair cheaper than √2 straight steps.
      per_longer_ = std::min(straight, diagonal / view.lattice().Length(1));
    } else if (hex) {
      shape_ = Shape::kHexSteps;
    }
  }

  // For distances along each axis of a Chart, which are not negative.
  double operator()(double dx, double dy) const {
    if (shape_ == Shape::kSquareSteps) [[likely]] {
      return per_longer_ * std::max(dx, dy) + per_shorter_ * std::min(dx, dy);
    }
    if (shape_ == Shape::kHexSteps) return per_longer_ * Chart::HexSteps(dx, dy);
    return per_longer_ *
           std::sqrt(shape_ == Shape::kHexLine ? (dx * dx + 3 * dy * dy) / 4 : dx * dx + dy * dy);
  }

  // For two points of a Chart, or two squares of one floor.
  double Between(Cell a, Cell b) const { return (*this)(std::abs(a.x - b.x), std::abs(a.y - b.y)); }
  // For a straight distance in cells.
  double Along(double distance) const { return per_longer_ * distance; }

 private:
  enum class Shape : std::uint8_t { kSquareSteps, kSquareLine, kHexSteps, kHexLine };

  Shape shape_ = Shape::kSquareSteps;
  double per_longer_ = 0;
  double per_shorter_ = 0;
};

}  // namespace wayline::server
