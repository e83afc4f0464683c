#pragma once

#include <array>
#include <string_view>

#include "absl/status/status.h"

namespace wayline::server {

struct ReasonForCode {
  absl::StatusCode code;
  std::string_view reason;
};

// The one list of the stable words for failures. A test holds common.proto, the three SDKs and
// docs/api.md to it.
inline constexpr auto kErrorReasons = std::to_array<ReasonForCode>({
    {absl::StatusCode::kInvalidArgument, "invalid"},
    {absl::StatusCode::kOutOfRange, "invalid"},
    {absl::StatusCode::kNotFound, "not_found"},
    {absl::StatusCode::kAlreadyExists, "exists"},
    {absl::StatusCode::kAborted, "aborted"},
    {absl::StatusCode::kUnimplemented, "unsupported"},
    {absl::StatusCode::kFailedPrecondition, "version"},
    {absl::StatusCode::kDeadlineExceeded, "deadline"},
    {absl::StatusCode::kResourceExhausted, "overloaded"},
    {absl::StatusCode::kCancelled, "cancelled"},
    {absl::StatusCode::kUnavailable, "unavailable"},
    {absl::StatusCode::kDataLoss, "damaged"},
    {absl::StatusCode::kUnauthenticated, "unauthenticated"},
    {absl::StatusCode::kPermissionDenied, "forbidden"},
});

constexpr std::string_view ErrorReason(absl::StatusCode code) {
  for (const ReasonForCode& listed : kErrorReasons) {
    if (listed.code == code) return listed.reason;
  }
  return "internal";
}

}  // namespace wayline::server
