#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "server/catalog/delta.h"
#include "server/catalog/map_state.h"

namespace wayline::server {

// The deltas of a run of versions without gaps. Past a size the oldest are forgotten.
class History {
 public:
  // Adds the step between two versions in a row. One that is too large empties the history.
  void Record(const MapState& before, const MapState& after, std::size_t max_bytes);
  // Adds the versions of `later`, and forgets these unless those follow on.
  void Append(const History& later, std::size_t max_bytes);

  // Up to `limit` deltas. Empty unless the history holds the one right after `version`.
  std::vector<DeltaPtr> After(std::uint64_t version, std::size_t limit) const;
  std::size_t bytes() const { return bytes_; }

 private:
  void Add(DeltaPtr delta, std::size_t max_bytes);

  std::deque<DeltaPtr> deltas_;
  std::size_t bytes_ = 0;
};

// A state to publish, and the last steps that led to it.
struct Progress {
  StatePtr state;  // Null if the map is gone.
  History steps;

  void Step(MapState next, std::size_t max_history_bytes);
};

}  // namespace wayline::server
