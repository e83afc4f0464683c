#include "server/search/cell_tree.h"

#include <cstdint>

namespace wayline::server {

void CellTree::Build() {
  sorted_.assign(given_.begin(), given_.end());
  Split(1, sorted_);
}

void CellTree::Split(std::size_t node, std::span<Cell> cells) {
  Box box = {cells[0], cells[0]};
  for (const Cell cell : cells) {
    box.low = {std::min(box.low.x, cell.x), std::min(box.low.y, cell.y)};
    box.high = {std::max(box.high.x, cell.x), std::max(box.high.y, cell.y)};
  }
  if (boxes_.size() <= node) boxes_.resize(node + 1);
  boxes_[node] = box;
  if (cells.size() <= kLeafCells) return;

  const bool wide = std::int64_t{box.high.x} - box.low.x > std::int64_t{box.high.y} - box.low.y;
  const std::size_t half = cells.size() / 2;
  std::nth_element(cells.begin(), cells.begin() + half, cells.end(),
                   [wide](Cell a, Cell b) { return wide ? a.x < b.x : a.y < b.y; });
  Split(2 * node, cells.first(half));
  Split(2 * node + 1, cells.subspan(half));
}

}  // namespace wayline::server
