#include "client/sdk/ask.h"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"

namespace wayline::internal {

absl::Status RunCall(const Route& route, std::string_view method, Repeat repeat,
                     const std::function<void(Call&)>& exchange) {
  const Clock::time_point deadline = Clock::now() + route.options.call_timeout;
  Clock::time_point give_up = deadline;
  Backoff backoff;
  while (true) {
    Call call(route.channel, route.options.route, method, deadline);
    const bool started = call.Start();
    if (started) exchange(call);
    absl::Status status = call.Finish();
    if (!absl::IsUnavailable(status)) return status;
    if (started && repeat == Repeat::kUnsafe) {
      return absl::UnavailableError(
          absl::StrCat(status.message(), "; check whether the change was made before you retry"));
    }
    give_up = std::min(give_up, Clock::now() + route.options.connect_timeout);
    const Clock::duration pause = backoff.Next();
    if (Clock::now() + pause >= give_up) return status;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace wayline::internal
