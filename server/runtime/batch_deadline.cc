#include "server/runtime/batch_deadline.h"

#include <fmt/core.h>

namespace wayline::server {

bool BatchDeadline::Cancel(const absl::Status& reason) {
  bool first = false;
  std::call_once(first_cancel_, [&] {
    cancel_reason_ = reason;
    cancelled_ = true;
    first = true;
  });
  return first;
}

absl::Status BatchDeadline::Error() const {
  if (cancelled_) return cancel_reason_;
  return absl::DeadlineExceededError(
      fmt::format("the batch's timeout of {} ms passed",
                  std::chrono::round<std::chrono::milliseconds>(time_ - arrival_).count()));
}

}  // namespace wayline::server
