#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/runtime/engine.h"
#include "server/runtime/pinned_group.h"

namespace wayline::server {

// One batch on its way through the workers. A group's first task pins its snapshot, and the next
// ones answer runs of its queries. A query that must wait for its seeker's turn is left out of
// those, and gets a task of its own when the turn comes.
class BatchJob : public Scheduler::Job, public std::enable_shared_from_this<BatchJob> {
 public:
  BatchJob(Engine& engine, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
           std::shared_ptr<ReplySink> sink);

  void Start();
  void Cancel(const absl::Status& reason);

  void Run(Scheduler::Task task, Scheduler::Worker& worker) override;
  void Rest() override;
  bool Overdue(Clock::time_point now) const override { return cancelled_ || now >= deadline_; }

 private:
  class Runner;

  struct GroupState {
    std::unique_ptr<const PinnedGroup> pinned;  // From before its first query to after its last.
    // Guarded by `mutex_`.
    bool scheduled = false;
    std::size_t unanswered = 0;
    std::vector<bool> awaits_turn;  // By query.
  };

  void Pin(std::uint32_t group, Scheduler::Worker& worker);
  absl::StatusOr<SnapshotPtr> AwaitSnapshot(const Group& group) const;
  void ScheduleQueries(std::uint32_t group);
  void OnTurn(std::uint32_t group, std::uint32_t query);
  // Why an overdue batch's queries fail.
  absl::Status OverdueError() const;
  // Takes a group's encoded replies. They are held back to share a message, unless `send_now`.
  void Deliver(std::uint32_t group, std::string_view bytes, std::size_t replies, bool send_now);

  Engine& engine_;
  const Batch batch_;
  const std::shared_ptr<ReplySink> sink_;
  const Clock::time_point arrival_ = Clock::now();
  const Clock::time_point deadline_;
  std::vector<GroupState> groups_;
  std::atomic<bool> cancelled_ = false;

  mutable std::mutex mutex_;
  absl::Status cancel_reason_;
  std::size_t unanswered_ = 0;
  std::string held_;
};

}  // namespace wayline::server
