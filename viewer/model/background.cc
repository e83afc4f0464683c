#include "viewer/model/background.h"

#include <algorithm>

namespace wayline::viewer {

void Background::Spawn(std::function<void()> work) {
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  threads_.push_back(std::async(std::launch::async, [this, work = std::move(work)]() mutable {
    work();
    work = nullptr;  // It may hold the last copy of a client, which takes time to close.
    wake_();
  }));
}

bool Background::WaitFor(std::chrono::milliseconds timeout) const {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  return std::all_of(threads_.begin(), threads_.end(), [&](const std::future<void>& thread) {
    return thread.wait_until(deadline) == std::future_status::ready;
  });
}

}  // namespace wayline::viewer
