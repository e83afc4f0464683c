#pragma once

#include <chrono>

#include "absl/status/status.h"

namespace wayline::internal {

using Clock = std::chrono::steady_clock;

// Whether a call's status says that the server, or the way to it, went away.
bool IsConnectionLoss(const absl::Status& status);

// Pauses that double up to a cap, with jitter so that clients do not all return at once.
class Backoff {
 public:
  Clock::duration Next();
  void Reset() { pause_ = kFirstPause; }

 private:
  static constexpr std::chrono::microseconds kFirstPause{10'000};
  static constexpr std::chrono::microseconds kLongestPause{250'000};

  std::chrono::microseconds pause_ = kFirstPause;
};

}  // namespace wayline::internal
