#pragma once

#include <algorithm>
#include <cstdint>

#include "server/spaces/map_view.h"
#include "server/spaces/places.h"

namespace wayline::server {

// The points of a chart between two corners, which are included.
struct Box {
  static constexpr Box Of(Cell point) { return {point, point}; }
  constexpr void Include(Cell point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }

  Cell low;
  Cell high;
};

// measure(dx, dy) of the least distances along each axis between two boxes, which may be anywhere.
template <typename Measure>
double MeasureGap(const Box& a, const Box& b, const Measure& measure) {
  const auto gap = [](double a_low, double a_high, double b_low, double b_high) {
    return std::max(0.0, std::max(b_low - a_high, a_low - b_high));
  };
  return measure(gap(a.low.x, a.high.x, b.low.x, b.high.x),
                 gap(a.low.y, a.high.y, b.low.y, b.high.y));
}

// Lays a map's cells out as points, so that every kind of distance between two of them is a
// function of dx and dy that never falls as either grows. Boxes then bound distances on any grid.
//
// A square's point is its cell. For hexes, x counts half cells along a row (or column) that may be
// shifted, and y counts those rows.
class Chart {
 public:
  enum class Stacking : std::uint8_t {
    kApart,     // Floors lie farther from each other than any two places on one.
    kOverlaid,  // As seen from above.
  };

  // The view must outlive this.
  explicit Chart(const MapView& view, Stacking stacking = Stacking::kApart)
      : view_(view),
        floor_gap_(stacking == Stacking::kApart ? kLoosePitch : 0),
        plain_(!view.lattice().hex() && view.floors().count() == 1) {}

  // For any cell that a query can name.
  Cell PointOf(Cell cell) const {
    if (plain_) return cell;
    auto [point, floor] = PlaceOf(view_.floors(), cell);
    if (const Lattice& lattice = view_.lattice(); lattice.hex()) {
      const int shift = lattice.IsShifted(point) ? 1 : 0;
      point = lattice.shifts_columns() ? Cell{2 * point.y + shift, point.x}
                                       : Cell{2 * point.x + shift, point.y};
    }
    return {point.x, point.y + floor * floor_gap_};
  }

  // Of a distance along y, on a chart whose floors are apart.
  bool CrossesFloors(double dy) const { return !plain_ && dy >= 0.5 * kLoosePitch; }
  static double HexSteps(double dx, double dy) { return std::max(dy, (dx + dy) / 2); }

 private:
  const MapView& view_;
  int floor_gap_;
  bool plain_;
};

}  // namespace wayline::server
