#pragma once

#include <array>
#include <span>

#include "server/agents/crowds/geometry.h"
#include "server/spaces/lattice.h"

namespace wayline::server::crowds {

// Where the squares or hexes of one floor lie in the plane.
class GridShape {
 public:
  explicit GridShape(const Lattice& lattice);

  Vector2 Centre(Cell cell) const {
    const double shift = lattice_.IsShifted(cell) ? 0.5 : 0;
    const Vector2 unshifted = {first_.x + cell.x * pitch_.x, first_.y + cell.y * pitch_.y};
    return unshifted + (lattice_.shifts_columns() ? Vector2{0, shift} : Vector2{shift, 0});
  }
  // The point must be within kFarthestCoordinate of the origin.
  Cell CellAt(Vector2 point) const;

  // A cell's sides, from its centre. The outside of each is its Sideways side.
  std::span<const Segment> sides() const { return {sides_.data(), lattice_.hex() ? 6U : 4U}; }
  // From a centre to a corner.
  double outer_radius() const { return Length(sides_[0].from); }

  // The rows or columns from `first` to `last`.
  struct Range {
    int first;
    int last;
  };
  // These hold every cell that reaches between two coordinates, which must be as for CellAt.
  Range Rows(double top, double bottom) const { return Between(top, bottom, pitch_.y, extent_.y); }
  Range Columns(double left, double right) const {
    return Between(left, right, pitch_.x, extent_.x);
  }
  // All of a row lies between these.
  double TopOf(int row) const { return row * pitch_.y; }
  double BottomOf(int row) const { return row * pitch_.y + extent_.y; }

 private:
  static int Floor(double number) {
    const int whole = static_cast<int>(number);
    return whole - (number < whole ? 1 : 0);
  }
  static Range Between(double low, double high, double pitch, double extent) {
    return {Floor((low - extent) / pitch) + 1, Floor(high / pitch)};
  }

  Lattice lattice_;
  Vector2 first_ = {0.5, 0.5};  // The centre of cell (0, 0), were it not shifted.
  Vector2 pitch_ = {1, 1};      // From one column to the next, and from one row to the next.
  Vector2 extent_ = {1, 1};     // Of a column and of a row, shifted cells included.
  std::array<Segment, 6> sides_;
};

}  // namespace wayline::server::crowds
