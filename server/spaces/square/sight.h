#pragma once

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>

#include "server/spaces/bit_grid.h"
#include "server/world/cell.h"

namespace wayline::server {

// Visits, in order, the cells that the segment between two centres runs through. The arithmetic is
// exact, so a line and its reverse meet the same cells. `to` may be far off the map.
class LineWalk {
 public:
  LineWalk(Cell from, Cell to) : cell_(from), to_(to), sign_(StepToward(from, to)) {
    const std::int64_t across = std::abs(std::int64_t{to.x} - from.x);
    const std::int64_t down = std::abs(std::int64_t{to.y} - from.y);
    x_period_ = down == 0 ? 2 : 2 * down;
    y_period_ = across == 0 ? 2 : 2 * across;
    next_x_ = across == 0 ? kNever : x_period_ / 2;
    next_y_ = down == 0 ? kNever : y_period_ / 2;
  }

  Cell cell() const { return cell_; }
  bool done() const { return cell_ == to_; }

  // The share of the segment that lies before the point where it leaves cell(). Not once done().
  double ShareAtExit() const {
    return 2.0 * (next_x_ < next_y_ ? next_x_ : next_y_) / x_period_ / y_period_;
  }

  // Moves to the next cell and returns the step, which is diagonal only exactly through a corner.
  Cell Advance() {
    const Cell step = {next_x_ <= next_y_ ? sign_.x : 0, next_y_ <= next_x_ ? sign_.y : 0};
    if (step.x != 0) next_x_ += x_period_;
    if (step.y != 0) next_y_ += y_period_;
    cell_ = cell_ + step;
    return step;
  }

 private:
  static constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

  Cell cell_;
  Cell to_;
  Cell sign_;
  // When the segment crosses vertical and horizontal grid lines, on a scale that keeps both whole.
  std::int64_t x_period_;
  std::int64_t y_period_;
  std::int64_t next_x_;
  std::int64_t next_y_;
};

// The first cell that is not open among those that the segment between two centres touches, its
// ends and corners included. Cells off the grid are not open.
std::optional<Cell> FirstSquareBlocker(const BitGrid& open, Cell from, Cell to);

}  // namespace wayline::server
