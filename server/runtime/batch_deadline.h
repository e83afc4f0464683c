#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "absl/status/status.h"
#include "server/runtime/clock.h"

namespace wayline::server {

// When a batch's answers stop being wanted: at its timeout, or once it is cancelled. Thread-safe.
class BatchDeadline {
 public:
  // The batch arrives now.
  explicit BatchDeadline(std::optional<std::chrono::nanoseconds> timeout)
      : time_(timeout ? arrival_ + *timeout : Clock::time_point::max()) {}

  Clock::time_point arrival() const { return arrival_; }
  Clock::time_point time() const { return time_; }
  bool has_timeout() const { return time_ != Clock::time_point::max(); }

  bool Passed(Clock::time_point now) const { return cancelled_ || now >= time_; }
  // OK, or the error that the batch's queries now get.
  absl::Status Check(Clock::time_point now) const {
    return Passed(now) ? Error() : absl::OkStatus();
  }
  // The first reason stays. Returns whether this was it.
  bool Cancel(const absl::Status& reason);

 private:
  absl::Status Error() const;

  const Clock::time_point arrival_ = Clock::now();
  const Clock::time_point time_;
  std::once_flag first_cancel_;
  absl::Status cancel_reason_;  // Written once, before `cancelled_` is set.
  std::atomic<bool> cancelled_ = false;
};

}  // namespace wayline::server
