#include "server/catalog/history.h"

#include <algorithm>

namespace wayline::server {

void History::Record(const MapState& before, const MapState& after, std::size_t max_bytes) {
  Delta delta = after.body->ChangesSince(*before.body, max_bytes);
  delta.version = after.version();
  delta.digest = after.digest();
  delta.digest_before = before.digest();
  Add(std::make_shared<Delta>(std::move(delta)), max_bytes);
}

void History::Append(const History& later, std::size_t max_bytes) {
  if (later.deltas_.empty() ||
      (!deltas_.empty() && later.deltas_.front()->version != deltas_.back()->version + 1)) {
    *this = {};
  }
  for (const DeltaPtr& delta : later.deltas_) Add(delta, max_bytes);
}

void History::Add(DeltaPtr delta, std::size_t max_bytes) {
  bytes_ += delta->bytes;
  deltas_.push_back(std::move(delta));
  for (; bytes_ > max_bytes; deltas_.pop_front()) bytes_ -= deltas_.front()->bytes;
}

std::vector<DeltaPtr> History::After(std::uint64_t version, std::size_t limit) const {
  if (deltas_.empty() || version >= deltas_.back()->version ||
      version + 1 < deltas_.front()->version) {
    return {};
  }
  const auto first = deltas_.end() - static_cast<std::ptrdiff_t>(deltas_.back()->version - version);
  return {first, first + std::min<std::ptrdiff_t>(deltas_.end() - first, limit)};
}

void Progress::Step(MapState next, std::size_t max_history_bytes) {
  steps.Record(*state, next, max_history_bytes);
  state = std::make_shared<MapState>(std::move(next));
}

}  // namespace wayline::server
