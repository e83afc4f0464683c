#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/overlay/shared_grid.h"
#include "server/index/overlay/tile.h"

namespace wayline::server::overlay {

// A tile of one level is 4 × 4 of the level below. Leaves are level 0.
inline constexpr int kMaxLevel = 2;
constexpr int LeavesAcross(int level) { return 1 << 2 * level; }
// Which tile of a level a leaf lies in.
constexpr Cell AtLevel(Cell leaf, int level) { return {leaf.x >> 2 * level, leaf.y >> 2 * level}; }

void SortUnique(std::vector<Cell>& leaves);

// The tiles of one view of one version of a map. Every leaf is there. An upper tile is missing
// while an edit under it is not repaired, or if it has many links or did not fit the budget; a
// search then takes the tiles below it. A copy shares every tile.
template <typename Cost>
class TileLevels {
 public:
  // Builds the leaves. Empty if the budget refuses.
  static std::optional<TileLevels> Build(const MapView& view, const CostScale<Cost>& scale,
                                         BuildBudget& budget);

  // Rebuilds the leaves that differ in `view`, which is of the same profile on another version,
  // and drops the tiles above them. Returns those leaves and those whose links changed. Empty, and
  // then this must be discarded, if they are more than `most_leaves` or a cost is off the scale.
  std::optional<std::vector<Cell>> Update(const MapView& view, std::size_t most_leaves);
  // Builds the missing upper tiles, the lowest first, while they fit in the budget beside
  // `other_bytes`. Returns false if it was out of time.
  bool BuildUpperTiles(BuildBudget& budget, std::size_t other_bytes);

  const CostScale<Cost>& scale() const { return scale_; }
  const SharedGrid<Leaf<Cost>>& leaves() const { return leaves_; }
  int top_level() const { return static_cast<int>(upper_.size()); }
  // The tile of that level over a leaf, or null.
  const Tile<Cost>* Over(Cell leaf, int level) const {
    if (level == 0) return leaves_[leaf].get();
    return upper_[level - 1][AtLevel(leaf, level)].get();
  }

  // Whether an edit has dropped an upper tile since they were built.
  bool needs_repair() const { return needs_repair_; }
  // As counted when tiles were last built, each shared one once.
  std::size_t bytes() const { return bytes_; }

 private:
  TileLevels(const MapView& view, const CostScale<Cost>& scale);

  std::vector<Cell> LeavesThatMayDiffer(const MapView& view) const;
  std::size_t CountBytes() const;

  CostScale<Cost> scale_;
  CellTiles cells_;  // These two as the tiles show them.
  Links links_;
  SharedGrid<Leaf<Cost>> leaves_;
  std::vector<SharedGrid<Tile<Cost>>> upper_;
  bool needs_repair_ = false;
  std::size_t bytes_ = 0;
};

}  // namespace wayline::server::overlay
