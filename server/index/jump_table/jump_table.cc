#include "server/index/jump_table/jump_table.h"

#include <cstdlib>

#include "server/spaces/profile.h"

namespace wayline::server {

// Visits the cells against the direction, so that each entry follows from its neighbour's.
template <typename IsJumpPoint>
bool JumpTable::Fill(const BitGrid& open, int direction, BuildBudget& budget,
                     IsJumpPoint is_jump_point) {
  const Cell step = kSteps[direction];
  for (int row = 0; row < open.height(); ++row) {
    if (!budget.Work(open.width())) return false;
    const int y = step.y > 0 ? open.height() - 1 - row : row;
    for (int column = 0; column < open.width(); ++column) {
      const Cell cell = {step.x > 0 ? open.width() - 1 - column : column, y};
      if (!open.Test(cell) || !CanStep(open, Diagonal::kStrict, cell, step)) continue;
      const int onward = At(cell + step, direction);
      entries_[y * width_ + cell.x][direction] =
          is_jump_point(cell + step) ? 1 : onward + (onward > 0 ? 1 : -1);
    }
  }
  return true;
}

std::unique_ptr<const JumpTable> JumpTable::Build(const BitGrid& open, bool diagonals,
                                                  BuildBudget& budget) {
  const std::size_t cells = static_cast<std::size_t>(open.width()) * open.height();
  if (!budget.Fits(cells * sizeof(Entry))) return nullptr;
  auto table = std::make_unique<JumpTable>();
  table->width_ = open.width();
  table->diagonals_ = diagonals;
  table->entries_.resize(cells);

  for (const int direction : {2, 6, 0, 4}) {
    const Cell step = kSteps[direction];
    if (!diagonals && step.y != 0) continue;
    const Cell side = {step.y, step.x};
    const auto has_forced_neighbour = [&](Cell cell) {
      return (open.Test(cell + side) && !open.Test(cell + side - step)) ||
             (open.Test(cell - side) && !open.Test(cell - side - step));
    };
    if (!table->Fill(open, direction, budget, has_forced_neighbour)) return nullptr;
  }
  const int to_side = diagonals ? 1 : 2;
  for (int direction = diagonals ? 1 : 0; direction < 8; direction += 2 * to_side) {
    const auto side_scan_finds_one = [&](Cell cell) {
      return table->At(cell, (direction + to_side) % 8) > 0 ||
             table->At(cell, (direction + 8 - to_side) % 8) > 0;
    };
    if (!table->Fill(open, direction, budget, side_scan_finds_one)) return nullptr;
  }
  return table;
}

bool JumpTable::PaysOnThisMap() const {
  // A read costs more once the table has outgrown the last-level cache too.
  const double least_work = bytes() <= std::size_t{8} << 20 ? 8 : 12;
  return FitsInCache() || MeanScanWork() >= least_work;
}

double JumpTable::MeanScanWork() const {
  // A sweep scans to both sides of each step, and a straight scan reads once for 56 cells.
  std::int64_t reads = 0;
  std::int64_t jumps = 0;
  for (const Entry& entry : entries_) {
    for (int direction = 0; direction < 8; ++direction) {
      if (entry[direction] == 0) continue;
      const bool sweep = diagonals_ ? direction % 2 == 1 : direction % 4 == 0;
      const int steps = std::abs(entry[direction]);
      reads += sweep ? 2 * steps : 1 + steps / 56;
      ++jumps;
    }
  }
  return jumps == 0 ? 0 : static_cast<double>(reads) / jumps;
}

}  // namespace wayline::server
