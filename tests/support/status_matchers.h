#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "absl/status/statusor.h"

namespace wayline::test {

inline const absl::Status& StatusIn(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusIn(const absl::StatusOr<T>& result) {
  return result.status();
}

// For a Status or a StatusOr.
MATCHER(Succeeds, "") {
  *result_listener << StatusIn(arg);
  return StatusIn(arg).ok();
}

MATCHER_P2(FailsWith, code, words, "") {
  const absl::Status& status = StatusIn(arg);
  *result_listener << status;
  return status.code() == code && std::string{status.message()}.find(words) != std::string::npos;
}

}  // namespace wayline::test
