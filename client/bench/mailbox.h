#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "client/bench/measurement.h"
#include "wayline/pending_batch.h"

namespace wayline::bench {

inline Seconds CpuTime(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

struct Reply {
  std::uint64_t batch = 0;
  Clock::time_point arrived;
  Results results;
};

// Passes replies from the network threads, which only stamp them, to the thread that runs the load.
class Mailbox {
 public:
  void Deliver(Reply reply) {
    {
      const std::lock_guard lock(mutex_);
      replies_.push_back(std::move(reply));
      // Reading this clock is a system call, so only now and then.
      if (ThreadUse& use = threads_[std::this_thread::get_id()]; use.replies++ % 16 == 0) {
        use.last = CpuTime(CLOCK_THREAD_CPUTIME_ID);
        if (use.replies == 1) use.first = use.last;
      }
    }
    delivered_.notify_one();
  }

  std::vector<Reply> Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(replies_, {});
  }

  void Wait(Clock::time_point until) {
    std::unique_lock lock(mutex_);
    delivered_.wait_until(lock, until, [&] { return !replies_.empty(); });
  }

  Seconds BusiestThread() {
    const std::lock_guard lock(mutex_);
    Seconds most{};
    for (const auto& [id, use] : threads_) most = std::max(most, use.last - use.first);
    return most;
  }

 private:
  struct ThreadUse {
    std::uint64_t replies = 0;
    Seconds first{};
    Seconds last{};
  };

  std::mutex mutex_;
  std::condition_variable delivered_;
  std::vector<Reply> replies_;
  std::map<std::thread::id, ThreadUse> threads_;
};

}  // namespace wayline::bench
