#include "server/world/allocation_failure.h"

#include <chrono>
#include <thread>

namespace wayline::server {

void OnFailedAllocation::InstallHandler() {
  OutOfMemory().IgnoreError();  // Made now, while there is memory for it.
  std::set_new_handler(&Handle);
}

// operator new tries again each time that this returns.
void OnFailedAllocation::Handle() {
  using std::chrono::steady_clock;
  constexpr auto kPatience = std::chrono::seconds(10);
  thread_local steady_clock::time_point first_try;
  thread_local steady_clock::time_point last_try;
  const steady_clock::time_point now = steady_clock::now();
  if (now - std::exchange(last_try, now) > std::chrono::seconds(1)) first_try = now;
  if (current == kThrow || now - first_try > kPatience) throw std::bad_alloc();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

absl::Status OutOfMemory() {
  static const auto* const kError =
      new absl::Status(absl::ResourceExhaustedError("the server ran out of memory"));
  return *kError;
}

}  // namespace wayline::server
