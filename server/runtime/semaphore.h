#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace wayline::server {

// A lock that several threads can hold at once. libstdc++'s own can lose a wake-up (GCC bug
// 104928).
class Semaphore {
 public:
  explicit Semaphore(int holders) : free_(holders) {}

  void lock() {
    std::unique_lock guard(mutex_);
    freed_.wait(guard, [&] { return free_ > 0; });
    --free_;
  }

  bool try_lock_for(std::chrono::nanoseconds longest) {
    std::unique_lock guard(mutex_);
    if (!freed_.wait_for(guard, longest, [&] { return free_ > 0; })) return false;
    --free_;
    return true;
  }

  void unlock() {
    const std::lock_guard guard(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  int free_;
};

}  // namespace wayline::server
