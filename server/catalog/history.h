#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "server/catalog/map_state.h"

namespace wayline::server {

// The terrain that a rectangle within one tile now shows, row by row.
struct Patch {
  Rect rect;
  std::vector<TerrainId> cells;
};

// What one version changed.
struct Delta {
  std::uint64_t version = 0;
  std::vector<Patch> patches;
  std::size_t bytes = 0;
};
using DeltaPtr = std::shared_ptr<const Delta>;

// The deltas of a run of versions without gaps. Past a size the oldest are forgotten.
class History {
 public:
  // Adds the step between two versions in a row. One that is too large empties the history.
  void Record(const MapSnapshot& before, const MapSnapshot& after, std::size_t max_bytes);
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
