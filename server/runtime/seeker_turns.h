#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "server/runtime/batch.h"
#include "server/runtime/scheduler.h"
#include "server/runtime/seeker_table.h"

namespace wayline::server {

// The places of one batch's queries in their seekers' lines, and so which of them may run.
// Thread-safe.
class SeekerTurns {
 public:
  // Given a task of one query, of an open group, whose wait has ended. No lock is held.
  using OnReady = std::function<void(Scheduler::Task)>;

  // Both must outlive this.
  SeekerTurns(SeekerTable& seekers, const Batch& batch) : seekers_(seekers), batch_(batch) {}

  // Call it first, and once. `on_ready` must keep this alive. Returns whether any query must wait.
  bool JoinLines(const OnReady& on_ready);
  // Ends every wait without its turn.
  void LeaveLines();

  // Runs of the group's queries that need not wait. Each of the others goes to `on_ready` later.
  std::vector<Scheduler::Task> Open(std::uint32_t group);
  // For a query that has been given out in a task: whether it must end a seeker's turn.
  bool HasTurn(std::uint32_t group, std::uint32_t query) const {
    return !batch_.groups[group].queries[query].seeker.empty() &&
           TurnOf(group, query) != Turn::kGivenUp;
  }

 private:
  enum class Turn : std::uint8_t { kHeldOrNeedless, kAwaited, kGivenUp };

  struct GroupTurns {
    bool open = false;
    std::vector<Turn> by_query;  // A query's own no longer changes once it has a task.
  };

  Turn TurnOf(std::uint32_t group, std::uint32_t query) const {
    return groups_.empty() ? Turn::kHeldOrNeedless : groups_[group].by_query[query];
  }
  void MarkAwaited(std::uint32_t group, std::uint32_t query);
  // Returns whether the group is open.
  bool EndWait(std::uint32_t group, std::uint32_t query, bool has_turn);

  SeekerTable& seekers_;
  const Batch& batch_;
  std::mutex mutex_;
  std::vector<GroupTurns> groups_;  // Empty if no query had to wait.
};

}  // namespace wayline::server
