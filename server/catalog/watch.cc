#include "server/catalog/watch.h"

#include <fmt/core.h>

namespace wayline::server {

absl::StatusOr<WatchStep> MapWatch::Next(MapTable::Clock::time_point deadline) {
  constexpr std::size_t kDeltasAtOnce = 256;
  WatchStep step;
  StatePtr latest;
  const absl::Status status =
      table_.Await(*entry_, deadline, [&](const StatePtr& state, const History& history) {
        if (!state || state->uid() != cursor_.uid) return true;
        if (cursor_.IsAt(state->version(), state->digest())) return false;
        latest = state;
        step.deltas = history.After(cursor_.version, kDeltasAtOnce);
        return true;
      });
  if (absl::IsDeadlineExceeded(status)) return step;
  if (!status.ok()) return status;
  if (!latest) return absl::NotFoundError(fmt::format("the map '{}' was removed", entry_->name));
  if (absl::Status known = latest->CheckFeatures(features_); !known.ok()) return known;
  if (!step.deltas.empty() &&
      cursor_.IsAt(step.deltas[0]->version - 1, step.deltas[0]->digest_before)) {
    cursor_ = {cursor_.uid, step.deltas.back()->version, step.deltas.back()->digest};
    return step;
  }
  cursor_ = {cursor_.uid, latest->version(), latest->digest()};
  return WatchStep{.snapshot = latest->Info()};
}

}  // namespace wayline::server
