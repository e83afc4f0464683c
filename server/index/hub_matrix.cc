#include "server/index/hub_matrix.h"

#include <algorithm>
#include <numeric>

namespace wayline::server {

// A counting sort. Counts go in two places on, so that filling leaves each hub's start in place.
void HubMatrix::Invert(const std::vector<std::vector<HubCost>>& labels) {
  for (const std::vector<HubCost>& label : labels) {
    for (const HubCost& entry : label) ++first_of_hub_[entry.hub + 2];
  }
  std::partial_sum(first_of_hub_.begin(), first_of_hub_.end(), first_of_hub_.begin());
  by_hub_.resize(first_of_hub_.back());
  for (std::size_t goal = 0; goal < labels.size(); ++goal) {
    for (const HubCost& entry : labels[goal]) {
      by_hub_[first_of_hub_[entry.hub + 1]++] = {goal, entry.cost};
    }
  }
}

std::span<const std::int64_t> HubMatrix::Row(std::span<const HubCost> start) {
  std::ranges::fill(row_, kNoHub);
  for (const auto [hub, to_hub] : start) {
    const GoalCost* end = by_hub_.data() + first_of_hub_[hub + 1];
    for (const GoalCost* entry = by_hub_.data() + first_of_hub_[hub]; entry != end; ++entry) {
      row_[entry->goal] = std::min(row_[entry->goal], to_hub + entry->cost);
    }
  }
  return row_;
}

}  // namespace wayline::server
