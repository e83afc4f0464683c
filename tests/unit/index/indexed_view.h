#pragma once

#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "server/index/indexes.h"

namespace wayline::server {

// Every tier of a view's index, from the lowest up, built on this thread.
inline std::vector<std::shared_ptr<const Indexes>> AllTiers(const MapView& view,
                                                            std::size_t max_bytes = std::size_t{1}
                                                                                    << 30) {
  std::vector<std::shared_ptr<const Indexes>> tiers;
  BuildBudget budget(max_bytes, std::chrono::hours(1));
  BuildIndexes(view, budget,
               [&](std::shared_ptr<const Indexes> tier) { tiers.push_back(std::move(tier)); });
  return tiers;
}

}  // namespace wayline::server
