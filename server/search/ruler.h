#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "server/search/chart.h"

namespace wayline::server {

// The largest whole number whose root is at most `distance`, capped past the size of any map.
std::int64_t SquaredReach(double distance);

// Measures the distances that queries speak of: ranges, radii and flights. They are Euclidean on
// squares, in steps on hexes, and infinite between floors. It gives their squares, which are whole.
class Ruler {
 public:
  enum class From : std::uint8_t { kPosition, kNearestCoveredCell };

  // The view must outlive this.
  explicit Ruler(const MapView& view, From from = From::kPosition)
      : view_(view),
        chart_(view),
        square_extent_(from == From::kPosition || hex() ? 0 : view.unit_size() - 1),
        hex_extent_(from == From::kPosition || !hex() ? 0 : view.unit_size() - 1) {}

  // `cell` may be off the map.
  double SquaredGap(Cell position, Cell cell) const {
    return MeasureGap(BoxAt(position), Box::Of(chart_.PointOf(cell)), *this);
  }
  // The positions from which `cell`, on the map, could be at most `distance` away.
  Rect Around(Cell cell, double distance) const;
  // Where a line of sight to `cell` begins: at a square unit's nearest cell, or a hex unit's
  // middle.
  Cell EyeToward(Cell position, Cell cell) const {
    return {std::clamp(cell.x, position.x, position.x + square_extent_),
            std::clamp(cell.y, position.y, position.y + square_extent_)};
  }

  // The rest is for a CellTree on chart(), with this as its measure.
  const Chart& chart() const { return chart_; }
  Box BoxAt(Cell position) const { return Widened(Box::Of(chart_.PointOf(position))); }
  double operator()(double dx, double dy) const {
    if (chart_.CrossesFloors(dy)) return std::numeric_limits<double>::infinity();
    if (!hex()) return dx * dx + dy * dy;
    const double steps = std::max(0.0, Chart::HexSteps(dx, dy) - hex_extent_);
    return steps * steps;
  }

  // A square unit is measured from a wider box, and a hex unit's gaps are so many steps less.
  Box Widened(const Box& box) const {
    return {box.low, box.high + Cell{square_extent_, square_extent_}};
  }
  int hex_extent() const { return hex_extent_; }

 private:
  bool hex() const { return view_.lattice().hex(); }

  const MapView& view_;
  Chart chart_;
  int square_extent_;
  int hex_extent_;
};

}  // namespace wayline::server
