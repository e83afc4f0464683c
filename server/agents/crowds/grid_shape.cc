#include "server/agents/crowds/grid_shape.h"

#include <limits>
#include <numbers>
#include <utility>

namespace wayline::server::crowds {

GridShape::GridShape(const Lattice& lattice) : lattice_(lattice) {
  constexpr double kTip = std::numbers::inv_sqrt3;
  std::array<Vector2, 6> corners = {{{-0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}}};
  if (lattice.hex()) {
    corners = {{{0, -kTip},
                {-0.5, -kTip / 2},
                {-0.5, kTip / 2},
                {0, kTip},
                {0.5, kTip / 2},
                {0.5, -kTip / 2}}};
    first_ = {0.5, kTip};
    pitch_ = {1, 1.5 * kTip};
    extent_ = {1.5, 2 * kTip};
  }
  if (lattice.shifts_columns()) {
    for (Vector2& corner : corners) corner = Sideways(corner);
    for (Vector2* pair : {&first_, &pitch_, &extent_}) std::swap(pair->x, pair->y);
  }
  const std::size_t count = sides().size();
  for (std::size_t i = 0; i < count; ++i) sides_[i] = {corners[i], corners[(i + 1) % count]};
}

Cell GridShape::CellAt(Vector2 point) const {
  if (!lattice_.hex()) return {Floor(point.x), Floor(point.y)};
  const Range rows = Rows(point.y, point.y);
  const Range columns = Columns(point.x, point.x);
  Cell nearest;
  double least = std::numeric_limits<double>::infinity();
  for (int y = rows.first; y <= rows.last; ++y) {
    for (int x = columns.first; x <= columns.last; ++x) {
      const double squared = SquaredLength(Centre({x, y}) - point);
      if (squared >= least) continue;
      least = squared;
      nearest = {x, y};
    }
  }
  return nearest;
}

}  // namespace wayline::server::crowds
