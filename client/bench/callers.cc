#include "client/bench/callers.h"

#include <utility>

namespace wayline::bench {

Callers::Callers(Call call, double rate, int threads, std::uint64_t seed)
    : call_(std::move(call)), rate_(rate) {
  for (int thread = 0; thread < threads; ++thread) {
    threads_.emplace_back([this, thread, seed] { Work(thread, seed + thread); });
  }
}

CallMeasurement Callers::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(stopping_, true)) measured_.seconds = Seconds(Clock::now() - began_).count();
  }
  stopped_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  return measured_;
}

void Callers::Work(int thread, std::uint64_t seed) {
  Random random(seed);
  std::unique_lock lock(mutex_);
  while (true) {
    const Clock::time_point due = began_ + ToClock(static_cast<double>(scheduled_++) / rate_);
    if (stopped_.wait_until(lock, due, [&] { return stopping_; })) return;
    lock.unlock();
    const absl::Status status = call_(thread, random);
    const Clock::duration latency = Clock::now() - due;
    lock.lock();
    if (status.ok()) {
      measured_.latency.Add(latency);
    } else if (measured_.errors++ == 0) {
      measured_.first_error = std::string{status.message()};
    }
  }
}

}  // namespace wayline::bench
