#include "server/agents/swarms/cell_levels.h"

#include <algorithm>

namespace wayline::server {

void CellLevels::Blend(Cell cell, double keep, double add) {
  if (const auto found = levels_.find(PackedCell(cell)); found != levels_.end()) {
    found->second = static_cast<float>(found->second * keep + add / scale_);
  } else if (add > 0) {
    if (levels_.size() == max_cells_) KeepAbove(Median());
    levels_.emplace(PackedCell(cell), static_cast<float>(add / scale_));
  }
}

void CellLevels::Fade(double keep) {
  constexpr double kFaint = 1e-3;
  scale_ *= keep;
  if (scale_ < kFaint) KeepAbove(kFaint);
}

// What survives depends on levels alone, never on the table's order, which differs between runs.
void CellLevels::KeepAbove(double floor) {
  Map kept;
  for (const auto& [key, level] : levels_) {
    if (level * scale_ > floor) kept.emplace(key, static_cast<float>(level * scale_));
  }
  levels_ = std::move(kept);
  scale_ = 1;
}

double CellLevels::Median() const {
  std::vector<float> levels;
  levels.reserve(levels_.size());
  for (const auto& [key, level] : levels_) levels.push_back(level);
  const auto middle = levels.begin() + levels.size() / 2;
  std::ranges::nth_element(levels, middle);
  return *middle * scale_;
}

void CellLevels::List(double base, std::vector<std::pair<Cell, float>>& cells) const {
  std::vector<std::pair<PackedCell, float>> sorted(levels_.begin(), levels_.end());
  std::ranges::sort(sorted);
  for (const auto& [key, level] : sorted) {
    if (level == 0) continue;
    cells.emplace_back(key.Unpack(), static_cast<float>(base + level * scale_));
  }
}

}  // namespace wayline::server
