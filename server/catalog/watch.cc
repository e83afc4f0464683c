#include "server/catalog/watch.h"

#include <fmt/core.h>

namespace wayline::server {

absl::StatusOr<WatchStep> MapWatch::Next(MapTable::Clock::time_point deadline) {
  constexpr std::size_t kDeltasAtOnce = 256;
  WatchStep step;
  StatePtr latest;
  const absl::Status status =
      table_.Await(*entry_, deadline, [&](const StatePtr& state, const History& history) {
        if (!state || state->uid() != uid_) return true;
        if (state->version() == version_) return false;
        latest = state;
        step.deltas = history.After(version_, kDeltasAtOnce);
        return true;
      });
  if (absl::IsDeadlineExceeded(status)) return step;
  if (!status.ok()) return status;
  if (!latest) return absl::NotFoundError(fmt::format("the map '{}' was removed", entry_->name));
  if (absl::Status known = latest->CheckFeatures(features_); !known.ok()) return known;
  if (step.deltas.empty()) step.snapshot = latest->Info();
  version_ = step.deltas.empty() ? latest->version() : step.deltas.back()->version;
  return step;
}

}  // namespace wayline::server
