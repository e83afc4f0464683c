#include "client/studies/common/pickups.h"

#include <utility>

namespace wayline::studies {

Pickups::Pickups(const Board& board, std::vector<Cell> cells)
    : present_(cells.size(), true), left_(std::ssize(cells)) {
  std::vector<int> numbers(board.size(), -1);
  for (int i = 0; i < left_; ++i) numbers[board.Index(cells[i])] = i;
  layout_ = std::make_shared<Layout>(Layout{board.width(), std::move(cells), std::move(numbers)});
}

std::vector<Cell> Pickups::Remaining() const {
  std::vector<Cell> cells;
  for (int i = 0; i < total(); ++i) {
    if (present_[i]) cells.push_back(layout_->cells[i]);
  }
  return cells;
}

bool Pickups::Take(Cell cell) {
  if (!Has(cell)) return false;
  present_[NumberAt(cell)] = false;
  --left_;
  return true;
}

}  // namespace wayline::studies
