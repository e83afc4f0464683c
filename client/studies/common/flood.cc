#include "client/studies/common/flood.h"

namespace wayline::studies {

RegionSplit SplitByMainRegion(const Board& board, std::span<const Cell> cells) {
  if (cells.empty()) return {};
  std::vector<bool> uncounted(board.size());
  for (const Cell cell : cells) uncounted[board.Index(cell)] = true;

  Flood flood(board);
  Cell best = cells.front();
  int best_count = 0;
  for (const Cell cell : cells) {
    if (!uncounted[board.Index(cell)]) continue;
    int count = 0;
    for (const Cell reached : flood.Region(cell)) {
      count += uncounted[board.Index(reached)] ? 1 : 0;
      uncounted[board.Index(reached)] = false;
    }
    if (count > best_count) {
      best = cell;
      best_count = count;
    }
  }

  RegionSplit split;
  flood.Region(best);
  for (const Cell cell : cells)
    (flood.Reached(cell) ? split.inside : split.outside).push_back(cell);
  return split;
}

}  // namespace wayline::studies
