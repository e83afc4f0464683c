#pragma once

#include <atomic>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "server/runtime/scheduler.h"

namespace wayline::server {

// Bounds the workers that wait for one kind of thing, since each holds a thread. Thread-safe.
class WaitingRoom {
 public:
  explicit WaitingRoom(int seats) : seats_(seats) {}

  // Calls `wait` while another thread uses the worker's permit, or returns false if the room is
  // full.
  [[nodiscard]] bool Wait(Scheduler::Worker& worker, absl::FunctionRef<void()> wait) {
    const absl::Cleanup leave = [this] { --waiting_; };
    if (++waiting_ > seats_) return false;
    worker.WithoutPermit(wait);
    return true;
  }

 private:
  const int seats_;
  std::atomic<int> waiting_ = 0;
};

}  // namespace wayline::server
