#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "server/runtime/batch_deadline.h"
#include "server/runtime/group_throttle.h"
#include "server/runtime/reply_buffer.h"
#include "server/runtime/seeker_turns.h"
#include "server/runtime/workshop.h"

namespace wayline::server {

// One batch on its way through the workers. A group's first task pins its snapshot, and the next
// ones answer runs of its queries. A query that must wait for its seeker's turn is left out of
// those, and gets a task of its own when the turn comes.
class BatchJob : public Scheduler::Job, public std::enable_shared_from_this<BatchJob> {
 public:
  BatchJob(Workshop& workshop, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
           std::shared_ptr<ReplySink> sink);

  // Returns whether any query must wait for its seeker's turn.
  bool Start();
  void Cancel(const absl::Status& reason);

  void Run(Scheduler::Task task, Scheduler::Worker& worker) override;
  void Rest() override { replies_.Flush(); }
  bool Overdue(Clock::time_point now) const override { return deadline_.Passed(now); }

  const Batch& batch() const { return batch_; }
  const BatchDeadline& deadline() const { return deadline_; }
  SeekerTurns& turns() { return turns_; }
  ReplySink& sink() const { return replies_.sink(); }

  // Takes back queries that a task has not begun, for any worker to run next.
  void Requeue(Scheduler::Task task);
  // Takes some of a group's replies, and leaves `encoded` empty.
  void Deliver(std::uint32_t group, std::string& encoded, std::size_t replies);

 private:
  void OpenNextGroup();
  void Pin(std::uint32_t group, Scheduler::Worker& worker);

  Workshop& workshop_;
  const Batch batch_;
  BatchDeadline deadline_;
  SeekerTurns turns_;
  GroupThrottle groups_;
  ReplyBuffer replies_;
};

}  // namespace wayline::server
