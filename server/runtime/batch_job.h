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
// those, and gets a task of its own when the turn comes. Only a few groups are open at a time,
// which bounds the views and the waiting threads that a batch can hold.
class BatchJob : public Scheduler::Job, public std::enable_shared_from_this<BatchJob> {
 public:
  BatchJob(Engine& engine, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
           std::shared_ptr<ReplySink> sink);

  // Returns whether any query must wait for its seeker's turn.
  bool Start();
  void Cancel(const absl::Status& reason);
  // For an overdue batch: stops waiting for seekers' turns.
  void LeaveLines();
  bool has_deadline() const { return batch_.timeout.has_value(); }

  void Run(Scheduler::Task task, Scheduler::Worker& worker) override;
  void Rest() override;
  bool Overdue(Clock::time_point now) const override { return cancelled_ || now >= deadline_; }

 private:
  class Runner;

  // A query's place in its seeker's line.
  enum class Turn : std::uint8_t { kHeldOrNeedless, kAwaited, kGivenUp };

  struct GroupState {
    std::unique_ptr<const PinnedGroup> pinned;  // From before its first query to after its last.
    // Guarded by `mutex_`.
    bool scheduled = false;
    std::size_t unanswered = 0;
    std::vector<Turn> turns;  // By query. Its own no longer changes once it has a task.
  };

  void OpenNextGroup();
  void Pin(std::uint32_t group, Scheduler::Worker& worker);
  // May block.
  std::unique_ptr<PinnedGroup> PinSlowly(const Group& group) const;
  absl::StatusOr<SnapshotPtr> AwaitSnapshot(const Group& group) const;
  void ScheduleQueries(std::uint32_t group);
  void OnTurn(std::uint32_t group, std::uint32_t query, bool has_turn);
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
  std::uint32_t next_group_ = 0;
  std::size_t unanswered_ = 0;
  std::string held_;
};

}  // namespace wayline::server
