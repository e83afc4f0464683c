#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/runtime/batch.h"
#include "server/runtime/pinned_group.h"

namespace wayline::server {

// Holds each of a batch's groups pinned from before its first query to after its last. A batch
// opens a few, and then one more for each that ends, which bounds the views and the waiting threads
// that it can hold. Thread-safe.
class GroupThrottle {
 public:
  explicit GroupThrottle(const Batch& batch) : groups_(batch.groups.size()) {
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      groups_[g].unanswered = batch.groups[g].queries.size();
    }
  }

  // The next group that has queries. They come in order, so the open groups include the earliest,
  // which waits for no seeker's turn of a later one.
  std::optional<std::uint32_t> Next() {
    for (std::uint32_t group = next_++; group < groups_.size(); group = next_++) {
      if (groups_[group].unanswered > 0) return group;
    }
    return std::nullopt;
  }

  // Call it before any of the group's queries has a task.
  void Hold(std::uint32_t group, std::unique_ptr<const PinnedGroup> pinned) {
    groups_[group].pinned = std::move(pinned);
  }
  const PinnedGroup& pinned(std::uint32_t group) const { return *groups_[group].pinned; }

  // Returns whether these were the group's last, which lets go of it.
  bool CountAnswered(std::uint32_t group, std::size_t queries) {
    if ((groups_[group].unanswered -= queries) > 0) return false;
    groups_[group].pinned.reset();
    return true;
  }

 private:
  struct State {
    std::unique_ptr<const PinnedGroup> pinned;
    std::atomic<std::size_t> unanswered;
  };

  std::vector<State> groups_;
  std::atomic<std::uint32_t> next_ = 0;
};

}  // namespace wayline::server
