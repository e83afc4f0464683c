#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace wayline::server {

// The stable word for a failure, as Error.reason on the wire lists them.
constexpr std::string_view ErrorReason(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kOutOfRange:
      return "invalid";
    case absl::StatusCode::kNotFound:
      return "not_found";
    case absl::StatusCode::kUnimplemented:
      return "unsupported";
    case absl::StatusCode::kFailedPrecondition:
      return "version";
    case absl::StatusCode::kDeadlineExceeded:
      return "deadline";
    case absl::StatusCode::kResourceExhausted:
      return "overloaded";
    case absl::StatusCode::kCancelled:
      return "cancelled";
    case absl::StatusCode::kUnavailable:
      return "unavailable";
    case absl::StatusCode::kDataLoss:
      return "damaged";
    default:
      return "internal";
  }
}

}  // namespace wayline::server
