#include "server/search/ruler.h"

#include <cmath>

namespace wayline::server {

std::int64_t SquaredReach(double distance) {
  distance = std::min(distance, 1.5 * kLargestMapSide);
  // Squaring rounds, and a range of sqrt(2) must take in a diagonal neighbour.
  auto square = static_cast<std::int64_t>(distance * distance) + 1;
  while (std::sqrt(static_cast<double>(square)) > distance) --square;
  return square;
}

Rect Ruler::Around(Cell cell, double distance) const {
  const int reach = static_cast<int>(std::sqrt(SquaredReach(distance))) + hex_extent_;
  const Rect floor = view_.floors().Area(view_.floors().FloorOf(cell));
  const int x = std::max(floor.x, cell.x - reach - square_extent_);
  const int y = std::max(floor.y, cell.y - reach - square_extent_);
  return {x, y, std::min(floor.x + floor.width, cell.x + reach + 1) - x,
          std::min(floor.y + floor.height, cell.y + reach + 1) - y};
}

}  // namespace wayline::server
