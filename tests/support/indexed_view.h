#pragma once

#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "server/index/indexes.h"

namespace wayline::server {

// A view's indexes after each build, from the lowest tier up, made on this thread.
inline std::vector<IndexesPtr> AllTiers(const MapView& view) {
  std::vector<IndexesPtr> stages;
  Indexes indexes;
  for (std::size_t tier = 0; tier < indexes.tiers.size(); ++tier) {
    if (!indexes.Admit(tier, view)) continue;
    BuildBudget budget(std::size_t{1} << 30, std::chrono::hours(1));
    indexes.Build(tier, view, budget);
    stages.push_back(std::make_shared<const Indexes>(indexes));
  }
  return stages;
}

}  // namespace wayline::server
