#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"

namespace wayline::server {

// Lets concurrent callers share one slow commit. The jobs that arrive while a group is being
// committed form the next group, which one of their own threads commits for all.
template <typename Job>
class GroupCommit {
 public:
  // Returns once some caller's `commit` has dealt with `job`. It is given the jobs in order of
  // arrival. If it throws, the others of its group return all the same.
  template <typename Commit>
  void Run(Job& job, Commit commit) {
    std::unique_lock lock(mutex_);
    waiting_.push_back(&job);
    const std::uint64_t group = begun_ + 1;
    WakerOf(group).wait(lock, [&] { return ended_ >= group || ended_ == begun_; });
    if (ended_ >= group) return;

    begun_ = group;
    const std::vector<Job*> jobs = std::exchange(waiting_, {});
    lock.unlock();
    const absl::Cleanup end = [&] {
      lock.lock();
      ended_ = group;
      WakerOf(group + 1).notify_one();  // To commit the next group.
      WakerOf(group).notify_all();
    };
    commit(std::span<Job* const>(jobs));
  }

 private:
  std::condition_variable& WakerOf(std::uint64_t group) { return wakers_[group % 2]; }

  std::mutex mutex_;
  std::condition_variable wakers_[2];
  std::vector<Job*> waiting_;
  std::uint64_t begun_ = 0;  // Groups are numbered from 1.
  std::uint64_t ended_ = 0;
};

}  // namespace wayline::server
