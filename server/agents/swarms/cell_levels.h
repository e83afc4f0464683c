#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {

// A level for each cell of any map, 0 unless raised. It holds a bounded number of cells, and
// forgets the lower half of them when it is full.
class CellLevels {
 public:
  // As many as fit in 4,095 slots, which take 36 KiB.
  static constexpr std::size_t kMaxCells = 3'500;

  CellLevels() = default;
  explicit CellLevels(std::size_t max_cells) : max_cells_(max_cells) {}

  double At(Cell cell) const {
    if (levels_.empty()) return 0;
    const auto found = levels_.find(PackedCell(cell));
    return found == levels_.end() ? 0 : found->second * scale_;
  }
  // Sets the level to `keep` times itself, plus `add`.
  void Blend(Cell cell, double keep, double add);
  void Add(Cell cell, double add) { Blend(cell, 1, add); }
  void RaiseTo(Cell cell, double level) {
    if (level > At(cell)) Blend(cell, 0, level);
  }
  // Multiplies every level by `keep`, in constant time on average.
  void Fade(double keep);

  std::size_t bytes() const { return levels_.capacity() * (sizeof(Map::value_type) + 1); }
  // Appends the raised cells, row by row, each with `base` added.
  void List(double base, std::vector<std::pair<Cell, float>>& cells) const;

 private:
  using Map = absl::flat_hash_map<PackedCell, float>;

  // Applies the scale, and keeps only the levels above `floor`.
  void KeepAbove(double floor);
  double Median() const;

  Map levels_;
  double scale_ = 1;
  std::size_t max_cells_ = kMaxCells;
};

}  // namespace wayline::server
