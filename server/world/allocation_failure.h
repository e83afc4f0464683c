#pragma once

#include <new>
#include <utility>

#include "absl/status/status.h"

// The memory budget should keep allocations from failing. If one fails all the same, only the piece
// of work that made it is lost.

namespace wayline::server {

// Says, for its scope on this thread, what a failed allocation does.
class OnFailedAllocation {
 public:
  enum Action : bool {
    kThrow,  // std::bad_alloc, as anywhere else.
    // Try again for some seconds. For bookkeeping, which allocates little and cannot be undone:
    // the work that took all the memory is about to fail and give it back.
    kWait,
  };

  // Makes kWait work. Call it once, as the program starts.
  static void InstallHandler();

  explicit OnFailedAllocation(Action action) : outer_(std::exchange(current, action)) {}
  OnFailedAllocation(const OnFailedAllocation&) = delete;
  OnFailedAllocation& operator=(const OnFailedAllocation&) = delete;
  ~OnFailedAllocation() { current = outer_; }

 private:
  static void Handle();

  static inline thread_local Action current = kThrow;
  Action outer_;
};

// kResourceExhausted. It allocates nothing.
absl::Status OutOfMemory();

// What `work` returns, which can be made from a Status, or OutOfMemory() if an allocation fails.
template <typename Work>
auto UnlessOutOfMemory(Work&& work) -> decltype(work()) {
  try {
    const OnFailedAllocation scope(OnFailedAllocation::kThrow);
    return work();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
}

}  // namespace wayline::server
