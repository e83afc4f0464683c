#include "server/runtime/seeker_turns.h"

#include <set>

namespace wayline::server {

bool SeekerTurns::JoinLines(const OnReady& on_ready) {
  const std::lock_guard lock(mutex_);
  for (std::uint32_t g = 0; g < batch_.groups.size(); ++g) {
    const Group& group = batch_.groups[g];
    for (std::uint32_t q = 0; q < group.queries.size(); ++q) {
      if (group.queries[q].seeker.empty()) continue;
      const auto on_done = [this, on_ready, g, q](bool has_turn) {
        if (EndWait(g, q, has_turn)) on_ready({g, q, q + 1});
      };
      if (!seekers_.JoinLine({group.map, group.queries[q].seeker}, {this, on_done})) {
        MarkAwaited(g, q);
      }
    }
  }
  return !groups_.empty();
}

void SeekerTurns::MarkAwaited(std::uint32_t group, std::uint32_t query) {
  if (groups_.empty()) {
    for (const Group& each : batch_.groups) {
      groups_.push_back({.by_query = std::vector<Turn>(each.queries.size())});
    }
  }
  groups_[group].by_query[query] = Turn::kAwaited;
}

bool SeekerTurns::EndWait(std::uint32_t group, std::uint32_t query, bool has_turn) {
  const std::lock_guard lock(mutex_);
  groups_[group].by_query[query] = has_turn ? Turn::kHeldOrNeedless : Turn::kGivenUp;
  return groups_[group].open;
}

void SeekerTurns::LeaveLines() {
  std::set<SeekerKey> lines;
  std::unique_lock lock(mutex_);
  for (std::uint32_t g = 0; g < groups_.size(); ++g) {
    const Group& group = batch_.groups[g];
    for (std::uint32_t q = 0; q < group.queries.size(); ++q) {
      if (TurnOf(g, q) == Turn::kAwaited) lines.insert({group.map, group.queries[q].seeker});
    }
  }
  lock.unlock();
  for (const SeekerKey& key : lines) seekers_.LeaveLine(key, this);
}

std::vector<Scheduler::Task> SeekerTurns::Open(std::uint32_t group) {
  constexpr std::uint32_t kQueriesPerTask = 64;
  std::vector<Scheduler::Task> tasks;
  const std::lock_guard lock(mutex_);
  if (!groups_.empty()) groups_[group].open = true;
  for (std::uint32_t q = 0; q < batch_.groups[group].queries.size(); ++q) {
    if (TurnOf(group, q) == Turn::kAwaited) continue;
    if (tasks.empty() || tasks.back().end != q || q - tasks.back().begin == kQueriesPerTask) {
      tasks.push_back({group, q, q});
    }
    ++tasks.back().end;
  }
  return tasks;
}

}  // namespace wayline::server
