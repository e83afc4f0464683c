#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/runtime/clock.h"
#include "server/search/workspace.h"

namespace wayline::server {

// Shares a fixed number of permits to run among lanes (clients), and within a lane among jobs.
//
// The lane that has had the least time goes next. Within it, jobs that have run for under a
// quantum come first, then those under kLong, then the rest, then searches that alone have run
// past kLong; each class is served oldest first, so only a few long searches grow at a time. The
// lane's oldest job keeps a share of its time in any class, so no job starves.
//
// A search gives way by parking its thread and passing on its permit. It needs no way to save its
// state, and the server needs no privilege to change priorities. When parked searches hold all the
// threads and a new job's turn comes, one of the lane that has the most is told to stop.
// Thread-safe.
class Scheduler {
 public:
  static constexpr auto kQuantum = std::chrono::milliseconds(1);
  static constexpr auto kLong = std::chrono::milliseconds(32);

  class Lane;
  class Job;
  class Worker;

  // A piece of a job, which alone knows what the numbers mean.
  struct Task {
    std::uint32_t group = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  explicit Scheduler(int permits, std::size_t max_threads = 1024)
      : permits_(permits), max_threads_(max_threads), free_permits_(permits) {}
  // Runs what is left first.
  ~Scheduler();

  int permits() const { return permits_; }

  // Tasks start in order. `to_front` puts them before those that the job already has.
  void Add(const std::shared_ptr<Job>& job, std::span<const Task> tasks, bool to_front = false);
  // A paused lane runs only its overdue jobs.
  void SetPaused(Lane& lane, bool paused);
  // Call after a job has become overdue other than by the clock.
  void Reconsider();

 private:
  enum class Urgency : std::uint8_t;
  enum class Starts : std::uint8_t;
  struct Choice;

  // All of these need `mutex_`.
  Choice Choose(Clock::time_point now, Starts starts) const;
  static Choice ChooseIn(const Lane& lane, Clock::time_point now, Starts starts);
  Choice ChooseToStop() const;
  Choice ChooseWithThread(Clock::time_point now);
  bool AddWorker();
  void Dispatch(Clock::time_point now);
  static void Charge(Worker& worker, Clock::time_point now);
  void Release(Worker& worker, Clock::time_point now);
  void Park(Worker& worker, std::unique_lock<std::mutex>& lock, Clock::time_point now);
  void Retire(Job& job);
  void AwaitTask(Worker& worker, std::unique_lock<std::mutex>& lock);

  void Serve(Worker& worker);

  const int permits_;
  const std::size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable drained_;
  int free_permits_;
  bool stopping_ = false;
  Worker* told_to_stop_ = nullptr;  // Until its task ends. One at a time.
  std::uint64_t jobs_added_ = 0;
  Clock::duration service_floor_{};           // A lane that wakes starts here, with no credit.
  std::vector<std::shared_ptr<Lane>> lanes_;  // Those with jobs.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Worker*> idle_;  // A stack, so that warm scratch is used again.
};

class Scheduler::Lane {
 private:
  friend class Scheduler;

  std::vector<std::shared_ptr<Job>> jobs_;  // Those with tasks or workers.
  Clock::duration service_{};
  Clock::duration oldest_job_due_{};  // A value of `service_`.
  int long_searches_ = 0;             // Parked ones.
  bool paused_ = false;
};

class Scheduler::Job {
 public:
  explicit Job(std::shared_ptr<Lane> lane) : lane_(std::move(lane)) {}
  virtual ~Job() = default;

  // May run on several threads at once.
  virtual void Run(Task task, Worker& worker) = 0;
  // A worker that ran a task is turning to something else.
  virtual void Rest() = 0;
  // Whether all that is left is to report errors, which should not wait. Called under the
  // scheduler's lock.
  virtual bool Overdue(Clock::time_point now) const = 0;

 private:
  friend class Scheduler;

  const std::shared_ptr<Lane> lane_;
  std::deque<Task> tasks_;
  std::vector<Worker*> parked_;
  Clock::duration service_{};
  std::uint64_t number_ = 0;
  int running_ = 0;
  int workers_ = 0;  // Running, parked or blocked.
  bool listed_ = false;
};

// A thread, as the task that it runs sees it.
class Scheduler::Worker {
 public:
  explicit Worker(Scheduler& scheduler) : scheduler_(scheduler) {}

  Workspace& workspace() { return workspace_; }
  // When this is true the task should return or call GiveWay.
  bool QuantumOver(Clock::time_point now) const { return now - quantum_start_ >= kQuantum; }
  // Lets better-placed work run first. The search in hand has run for `search_time`. On false it
  // must stop, because its thread is needed.
  bool GiveWay(Clock::duration search_time);
  // Calls `wait`, which may block, while another thread uses the permit.
  void WithoutPermit(absl::FunctionRef<void()> wait);

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  Workspace workspace_;
  std::condition_variable wake_;
  std::shared_ptr<Job> job_;
  Task task_;
  Clock::time_point quantum_start_;
  Clock::time_point charged_until_;
  bool has_permit_ = false;
  bool long_search_ = false;
  bool searching_ = false;  // Parked by GiveWay.
  std::thread thread_;
};

}  // namespace wayline::server
