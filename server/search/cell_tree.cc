#include "server/search/cell_tree.h"

#include <algorithm>
#include <cstdint>

namespace wayline::server {

void CellTree::Split(std::size_t node, std::span<Entry> entries) {
  Box box = Box::Of(entries[0].point);
  for (const Entry& entry : entries) box.Include(entry.point);
  if (boxes_.size() <= node) boxes_.resize(node + 1);
  boxes_[node] = box;
  if (entries.size() <= kLeafCells) return;

  const bool wide = std::int64_t{box.high.x} - box.low.x > std::int64_t{box.high.y} - box.low.y;
  const std::size_t half = entries.size() / 2;
  std::nth_element(entries.begin(), entries.begin() + half, entries.end(),
                   [wide](const Entry& a, const Entry& b) {
                     return wide ? a.point.x < b.point.x : a.point.y < b.point.y;
                   });
  Split(2 * node, entries.first(half));
  Split(2 * node + 1, entries.subspan(half));
}

}  // namespace wayline::server
