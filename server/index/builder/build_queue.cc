#include "server/index/builder/build_queue.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace wayline::server {
namespace {

constexpr int kBuildNiceness = 10;

}  // namespace

BuildQueue::BuildQueue(Run run) : run_(std::move(run)) {}

BuildQueue::~BuildQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    for (Entry& entry : entries_) entry.cancelled = true;
  }
  for (Worker& worker : workers_) {
    worker.wake.notify_one();
    if (worker.thread.joinable()) worker.thread.join();
  }
}

void BuildQueue::Push(BuildJob job) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  for (Entry& entry : entries_) {
    BuildJob& other = entry.job;
    if (other.lane != job.lane || other.content != job.content || entry.cancelled ||
        other.map != job.map || other.key != job.key) {
      continue;
    }
    if (!entry.running) {
      other.last_lane = std::max(other.last_lane, job.last_lane);
      other.any_tier_will_do &= job.any_tier_will_do;
      other.first_tier = std::min(other.first_tier, job.first_tier);
      return;
    }
    // Running upkeep may be past the tier that now needs it.
    if (job.lane != Lane::kUpkeep && other.last_lane >= job.last_lane && !other.any_tier_will_do)
      return;
  }
  Worker& worker = workers_[static_cast<int>(job.lane)];
  if (!worker.thread.joinable()) worker.thread = std::thread(&BuildQueue::Serve, this, job.lane);
  if (job.due < worker.asleep_until) worker.wake.notify_one();
  entries_.emplace_back().job = std::move(job);
}

void BuildQueue::NoteEdit(const std::string& map, const AnyContent& content, Lane outdated) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    BuildJob& job = entry.job;
    if (job.map != map || job.content == WeakContent(content)) continue;
    if (job.lane >= outdated) {
      entry.cancelled = true;
    } else if (!entry.running) {
      job.content = WeakContent(content);
      job.last_lane = std::min(job.last_lane, Lane::kGround);
      job.first_tier = 0;
    }
  }
  DropCancelled();
}

void BuildQueue::Cancel(const std::string& map) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    if (entry.job.map == map) entry.cancelled = true;
  }
  DropCancelled();
}

bool BuildQueue::Has(const AnyContent& content, const std::string& key) const {
  const WeakContent wanted(content);
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.job.content == wanted && !entry.cancelled && entry.job.key == key;
  });
}

void BuildQueue::WaitUntilIdle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return entries_.empty(); });
}

void BuildQueue::DropCancelled() {
  entries_.remove_if([](const Entry& entry) { return entry.cancelled && !entry.running; });
  if (entries_.empty()) idle_.notify_all();
}

void BuildQueue::Serve(Lane lane) {
  pthread_setname_np(pthread_self(), "index");
  // Upkeep derives views, which a query may be waiting for, so it keeps the usual priority.
  if (lane != Lane::kUpkeep) {
    setpriority(PRIO_PROCESS, gettid(), std::max(kBuildNiceness, getpriority(PRIO_PROCESS, 0)));
  }
  Worker& worker = workers_[static_cast<int>(lane)];
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const BuildClock::time_point now = BuildClock::now();
    const auto next = std::ranges::min_element(entries_, {}, [&](const Entry& entry) {
      return std::tuple(entry.job.lane != lane, std::max(entry.job.due, now), entry.job.cells);
    });
    const bool any = next != entries_.end() && next->job.lane == lane;
    if (!any || next->job.due > now) {
      const BuildClock::time_point until = any ? next->job.due : now + std::chrono::hours(24);
      worker.asleep_until = until;
      worker.wake.wait_until(lock, until);
      continue;
    }
    next->running = true;
    lock.unlock();
    run_(next->job, next->cancelled);
    lock.lock();
    entries_.erase(next);
    if (entries_.empty()) idle_.notify_all();
  }
}

}  // namespace wayline::server
