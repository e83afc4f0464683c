#include "server/runtime/scheduler.h"

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// Waking a second thread costs more than it saves on a job shorter than this.
constexpr auto kWorthSharing = std::chrono::microseconds(250);
// Beyond these in one lane, its long jobs wait for their parked searches before starting more.
constexpr int kLongSearchesPerLane = 8;
// However much quicker work keeps coming, a lane's oldest job runs once in this much of its time.
constexpr auto kOldestJobPeriod = 4 * Scheduler::kQuantum;
constexpr auto kKeepSpareScratch = std::chrono::seconds(2);

}  // namespace

enum class Scheduler::Urgency : std::uint8_t { kFresh, kYoung, kOld, kLongSearch };
// Which jobs may start a task, which takes a thread.
enum class Scheduler::Starts : std::uint8_t { kAny, kFreshOnes, kNone };

// A parked worker to resume or, if that is null, the job's next task to start.
struct Scheduler::Choice {
  const std::shared_ptr<Job>* job = nullptr;
  Worker* parked = nullptr;
  Urgency urgency = Urgency::kFresh;
  bool oldest = false;  // Of the jobs in its lane that can run.

  auto ByUrgency() const { return std::tuple(urgency, (*job)->number_, parked == nullptr); }
  auto ByAge() const { return std::tuple((*job)->number_, urgency, parked == nullptr); }
};

Scheduler::~Scheduler() {
  std::unique_lock lock(mutex_);
  for (const auto& lane : lanes_) lane->paused_ = false;
  Dispatch(Clock::now());
  drained_.wait(lock, [&] { return idle_.size() == workers_.size() && lanes_.empty(); });
  stopping_ = true;
  lock.unlock();
  for (const auto& worker : workers_) {
    worker->wake_.notify_one();
    worker->thread_.join();
  }
}

void Scheduler::Add(const std::shared_ptr<Job>& job, std::span<const Task> tasks, bool to_front) {
  if (tasks.empty()) return;
  const std::lock_guard lock(mutex_);
  if (job->number_ == 0) job->number_ = ++jobs_added_;
  if (!job->listed_) {
    Lane& lane = *job->lane_;
    if (lane.jobs_.empty()) {
      lane.service_ = std::max(lane.service_, service_floor_);
      lanes_.push_back(job->lane_);
    }
    lane.jobs_.push_back(job);
    job->listed_ = true;
  }
  job->tasks_.insert(to_front ? job->tasks_.begin() : job->tasks_.end(), tasks.begin(),
                     tasks.end());
  Dispatch(Clock::now());
}

void Scheduler::SetPaused(Lane& lane, bool paused) {
  const std::lock_guard lock(mutex_);
  lane.paused_ = paused;
  Dispatch(Clock::now());
}

void Scheduler::Reconsider() {
  const std::lock_guard lock(mutex_);
  Dispatch(Clock::now());
}

Scheduler::Choice Scheduler::ChooseIn(const Lane& lane, Clock::time_point now, Starts starts) {
  using enum Urgency;
  Choice most_urgent;
  Choice oldest;
  const auto consider = [&](Choice choice) {
    if (most_urgent.job == nullptr || choice.ByUrgency() < most_urgent.ByUrgency())
      most_urgent = choice;
    if (oldest.job == nullptr || choice.ByAge() < oldest.ByAge()) oldest = choice;
  };
  for (const std::shared_ptr<Job>& job : lane.jobs_) {
    const bool overdue = job->Overdue(now);
    if (lane.paused_ && !overdue) continue;
    const Urgency urgency = overdue || job->service_ < kQuantum ? kFresh
                            : job->service_ < kLong             ? kYoung
                                                                : kOld;
    for (Worker* worker : job->parked_) {
      consider({&job, worker, worker->long_search_ && !overdue ? kLongSearch : urgency});
    }
    if (job->tasks_.empty() || starts == Starts::kNone) continue;
    if (starts == Starts::kFreshOnes && urgency != kFresh) continue;
    if (job->running_ > 0 && job->service_ < kWorthSharing) continue;
    if (urgency == kOld && lane.long_searches_ >= kLongSearchesPerLane) continue;
    consider({&job, nullptr, urgency});
  }
  oldest.oldest = true;
  return most_urgent.job == oldest.job || lane.service_ >= lane.oldest_job_due_ ? oldest
                                                                                : most_urgent;
}

Scheduler::Choice Scheduler::Choose(Clock::time_point now, Starts starts) const {
  Choice best;
  for (const auto& lane : lanes_) {
    if (best.job != nullptr && (*best.job)->lane_->service_ <= lane->service_) continue;
    if (const Choice choice = ChooseIn(*lane, now, starts); choice.job != nullptr) best = choice;
  }
  return best;
}

// The newest parked search of the lane that has the most, since that loses the least work.
Scheduler::Choice Scheduler::ChooseToStop() const {
  Choice chosen;
  std::pair<std::size_t, std::uint64_t> most_parked_then_newest;
  for (const auto& lane : lanes_) {
    Choice newest;
    std::size_t parked = 0;
    for (const std::shared_ptr<Job>& job : lane->jobs_) {
      for (Worker* worker : job->parked_) {
        if (!worker->searching_) continue;
        ++parked;
        newest = {&job, worker};
      }
    }
    if (parked == 0) continue;
    if (const std::pair rank(parked, (*newest.job)->number_); rank > most_parked_then_newest) {
      most_parked_then_newest = rank;
      chosen = newest;
    }
  }
  return chosen;
}

bool Scheduler::AddWorker() {
  if (workers_.size() == max_threads_) return false;
  Worker* added = workers_.emplace_back(std::make_unique<Worker>(*this)).get();
  try {
    added->thread_ = std::thread([this, added] { Serve(*added); });
  } catch (const std::system_error&) {
    workers_.pop_back();
    return false;
  }
  idle_.push_back(added);
  return true;
}

// If the choice is to start a task, a worker is idle for it.
Scheduler::Choice Scheduler::ChooseWithThread(Clock::time_point now) {
  const auto needs_thread = [](const Choice& choice) {
    return choice.job != nullptr && choice.parked == nullptr;
  };
  Choice choice = Choose(now, Starts::kAny);
  if (!needs_thread(choice) || !idle_.empty() || AddWorker()) return choice;
  if (told_to_stop_ == nullptr && needs_thread(Choose(now, Starts::kFreshOnes))) {
    choice = ChooseToStop();
    told_to_stop_ = choice.parked;
    if (told_to_stop_ != nullptr) return choice;
  }
  return Choose(now, Starts::kNone);
}

void Scheduler::Dispatch(Clock::time_point now) {
  while (free_permits_ > 0) {
    const Choice choice = ChooseWithThread(now);
    if (choice.job == nullptr) return;
    Job& job = **choice.job;
    Worker* worker = choice.parked;
    if (worker != nullptr) {
      std::erase(job.parked_, worker);
      job.lane_->long_searches_ -= static_cast<int>(worker->long_search_);
    } else {
      worker = idle_.back();
      idle_.pop_back();
      worker->job_ = *choice.job;
      worker->task_ = job.tasks_.front();
      job.tasks_.pop_front();
      ++job.workers_;
    }
    // A lane that was waiting or paused has saved up no more than a quantum.
    job.lane_->service_ = std::max(job.lane_->service_, service_floor_ - kQuantum);
    service_floor_ = std::max(service_floor_, job.lane_->service_);
    if (choice.oldest) job.lane_->oldest_job_due_ = job.lane_->service_ + kOldestJobPeriod;
    --free_permits_;
    ++job.running_;
    worker->has_permit_ = true;
    worker->wake_.notify_one();
  }
}

void Scheduler::Charge(Worker& worker, Clock::time_point now) {
  const Clock::duration used = now - std::exchange(worker.charged_until_, now);
  worker.job_->service_ += used;
  worker.job_->lane_->service_ += used;
}

void Scheduler::Release(Worker& worker, Clock::time_point now) {
  Charge(worker, now);
  --worker.job_->running_;
  worker.has_permit_ = false;
  ++free_permits_;
}

void Scheduler::Park(Worker& worker, std::unique_lock<std::mutex>& lock, Clock::time_point now) {
  worker.job_->parked_.push_back(&worker);
  worker.job_->lane_->long_searches_ += static_cast<int>(worker.long_search_);
  Dispatch(now);
  worker.wake_.wait(lock, [&] { return worker.has_permit_; });
  worker.quantum_start_ = worker.charged_until_ = Clock::now();
}

void Scheduler::Retire(Job& job) {
  if (--job.workers_ > 0 || !job.tasks_.empty()) return;
  job.listed_ = false;
  std::erase_if(job.lane_->jobs_, [&](const auto& listed) { return listed.get() == &job; });
  if (job.lane_->jobs_.empty()) std::erase(lanes_, job.lane_);
}

void Scheduler::AwaitTask(Worker& worker, std::unique_lock<std::mutex>& lock) {
  const auto called = [&] { return worker.has_permit_ || stopping_; };
  drained_.notify_one();
  if (worker.wake_.wait_for(lock, kKeepSpareScratch, called)) return;
  if (idle_.end() - std::ranges::find(idle_, &worker) > permits_) {
    lock.unlock();
    worker.workspace_ = {};
    lock.lock();
  }
  worker.wake_.wait(lock, called);
}

void Scheduler::Serve(Worker& worker) {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  std::unique_lock lock(mutex_);
  for (;;) {
    if (!worker.has_permit_) AwaitTask(worker, lock);
    if (!worker.has_permit_) return;
    std::shared_ptr<Job> job = worker.job_;
    lock.unlock();
    worker.quantum_start_ = worker.charged_until_ = Clock::now();
    Clock::time_point now;
    for (;;) {  // Staying with one job for a quantum lets its results share a message.
      job->Run(worker.task_, worker);
      now = Clock::now();
      lock.lock();
      if (job->tasks_.empty() || worker.QuantumOver(now) || told_to_stop_ == &worker) break;
      Charge(worker, now);
      worker.task_ = job->tasks_.front();
      job->tasks_.pop_front();
      Dispatch(now);
      lock.unlock();
    }
    Release(worker, now);
    Retire(*job);
    if (told_to_stop_ == &worker) told_to_stop_ = nullptr;
    worker.job_ = nullptr;
    idle_.push_back(&worker);
    Dispatch(now);
    lock.unlock();
    job->Rest();
    job = nullptr;  // Its destructor may be slow.
    lock.lock();
  }
}

bool Scheduler::Worker::GiveWay(Clock::duration search_time) {
  std::unique_lock lock(scheduler_.mutex_);
  const Clock::time_point now = Clock::now();
  scheduler_.Release(*this, now);
  long_search_ = search_time >= kLong;
  searching_ = true;
  scheduler_.Park(*this, lock, now);
  searching_ = false;
  return scheduler_.told_to_stop_ != this;
}

void Scheduler::Worker::WithoutPermit(absl::FunctionRef<void()> wait) {
  std::unique_lock lock(scheduler_.mutex_);
  const Clock::time_point now = Clock::now();
  scheduler_.Release(*this, now);
  scheduler_.Dispatch(now);
  lock.unlock();
  wait();
  lock.lock();
  long_search_ = false;
  scheduler_.Park(*this, lock, Clock::now());
}

}  // namespace wayline::server
