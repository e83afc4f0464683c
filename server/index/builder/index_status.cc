#include "server/index/builder/index_status.h"

#include <fmt/core.h>

#include <algorithm>

namespace wayline::server {

IndexStatus DescribeTiers(const Indexes& indexes, bool building) {
  using State = IndexStatus::State;
  const Tier* best = indexes.Best();
  IndexStatus status = {.state = best != nullptr ? State::kReady : State::kNone,
                        .bytes = indexes.bytes()};
  if (best != nullptr) {
    status.tier = best->accelerator->name;
    if (!best->can_follow()) return status;
  }
  const std::size_t above_best = best != nullptr ? best - indexes.tiers.data() + 1 : 0;
  for (const Tier& tier : std::span(indexes.tiers).subspan(above_best)) {
    if (tier.state == Tier::State::kOverBudget) status.state = State::kOverBudget;
    const std::string_view unbuilt = building ? "not built yet" : "too few queries so far";
    status.note += fmt::format("{}{}: {}", status.note.empty() ? "" : "; ", tier.accelerator->name,
                               tier.settled() ? tier.why : unbuilt);
  }
  if (building && !std::ranges::all_of(indexes.tiers, &Tier::settled)) {
    status.state = State::kBuilding;
  }
  return status;
}

}  // namespace wayline::server
