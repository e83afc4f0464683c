#pragma once

#include <memory>
#include <vector>

#include "client/studies/common/board.h"

namespace wayline::studies {

// The coins or apples that are left. Copies share where they lie, so each costs a bit an item.
class Pickups {
 public:
  // `cells` are distinct open cells of `board`.
  Pickups(const Board& board, std::vector<Cell> cells);

  int total() const { return static_cast<int>(present_.size()); }
  int left() const { return left_; }
  std::vector<Cell> Remaining() const;

  // `cell` must be on the board.
  bool Has(Cell cell) const {
    const int number = NumberAt(cell);
    return number >= 0 && present_[number];
  }
  // Returns whether there was one to take.
  bool Take(Cell cell);

 private:
  struct Layout {
    int width = 0;
    std::vector<Cell> cells;
    std::vector<int> numbers;  // For each cell of the board: a position in `cells`, or -1.
  };

  int NumberAt(Cell cell) const { return layout_->numbers[cell.y * layout_->width + cell.x]; }

  std::shared_ptr<const Layout> layout_;
  std::vector<bool> present_;
  int left_;
};

}  // namespace wayline::studies
