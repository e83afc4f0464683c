#include "client/sdk/retry.h"

#include <algorithm>
#include <random>

#include "absl/strings/match.h"

namespace wayline::internal {

bool IsConnectionLoss(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kCancelled:  // How a proxy reports a dead backend or an idle timeout.
    case absl::StatusCode::kUnknown:    // No status came.
      return true;
    // A server gives these two as well, so only the words tell a reset from a refusal.
    case absl::StatusCode::kResourceExhausted:  // Short of buffers, gRPC resets any stream.
    case absl::StatusCode::kInternal:
      return absl::StrContains(status.message(), "RST_STREAM") ||
             absl::StrContains(status.message(), "Stream removed") ||
             absl::StrContains(status.message(), "No status received");  // Cut short by a proxy.
    default:
      return false;
  }
}

Clock::duration Backoff::Next() {
  thread_local std::minstd_rand random(std::random_device{}());
  const std::chrono::microseconds pause = pause_;
  pause_ = std::min(2 * pause_, kLongestPause);
  return pause * std::uniform_int_distribution(50, 100)(random) / 100;
}

}  // namespace wayline::internal
