#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "server/world/memory_budget.h"

namespace wayline::server {

// Counts the results that one stream's client has not read, and says when its queries must wait for
// it. A stream may run well ahead of its client only while all streams together hold little.
// Not thread-safe.
class UnreadBytes {
 public:
  UnreadBytes() = default;
  UnreadBytes(const UnreadBytes&) = delete;
  UnreadBytes& operator=(const UnreadBytes&) = delete;
  ~UnreadBytes() { in_all_streams -= bytes_; }

  bool too_many() const { return too_many_; }

  void Add(std::size_t bytes) {
    bytes_ += bytes;
    in_all_streams += bytes;
    too_many_ = too_many_ || bytes_ > Allowance();
  }
  void Remove(std::size_t bytes) {
    bytes_ -= bytes;
    in_all_streams -= bytes;
    too_many_ = too_many_ && bytes_ > Allowance() / 2;
  }

 private:
  static std::size_t Allowance() {
    const std::size_t shared = std::min<std::size_t>(128 << 20, MemoryBudget::Limit() / 8);
    return in_all_streams <= shared ? 8 << 20 : 64 << 10;
  }

  static inline std::atomic<std::size_t> in_all_streams = 0;

  std::size_t bytes_ = 0;
  bool too_many_ = false;
};

}  // namespace wayline::server
