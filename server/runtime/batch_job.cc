#include "server/runtime/batch_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/catalog/catalog.h"
#include "server/runtime/batch_runner.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kQueriesPerTask = 64;
constexpr std::size_t kSendAtBytes = 64 << 10;
// Deriving a larger map's bitmaps and regions can take many quanta, and cannot give way.
constexpr std::int64_t kQuickToDeriveCells = 1 << 20;
// A wait for a version looks this often whether its batch was cancelled.
constexpr auto kWaitSlice = std::chrono::milliseconds(100);

}  // namespace

BatchJob::BatchJob(Engine& engine, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                   std::shared_ptr<ReplySink> sink)
    : Job(std::move(lane)),
      engine_(engine),
      batch_(std::move(batch)),
      sink_(std::move(sink)),
      deadline_(batch_.timeout ? arrival_ + *batch_.timeout : Clock::time_point::max()),
      groups_(batch_.groups.size()) {}

void BatchJob::Start() {
  std::vector<Scheduler::Task> pins;
  {
    const std::lock_guard lock(mutex_);
    for (std::uint32_t g = 0; g < groups_.size(); ++g) {
      const Group& group = batch_.groups[g];
      if (group.queries.empty()) continue;
      pins.push_back({g, 0, 0});
      unanswered_ += group.queries.size();
      groups_[g].unanswered = group.queries.size();
      groups_[g].awaits_turn.resize(group.queries.size());
      for (std::uint32_t q = 0; q < group.queries.size(); ++q) {
        if (group.queries[q].seeker.empty()) continue;
        groups_[g].awaits_turn[q] =
            !engine_.seekers_.JoinLine({group.map, group.queries[q].seeker},
                                       [job = shared_from_this(), g, q] { job->OnTurn(g, q); });
      }
    }
    engine_.queued_queries_ += unanswered_;
  }
  if (pins.empty()) sink_->Send({}, /*last=*/true);
  engine_.scheduler_.Add(shared_from_this(), pins);
}

void BatchJob::Cancel(const absl::Status& reason) {
  {
    const std::lock_guard lock(mutex_);
    cancel_reason_.Update(reason);
    cancelled_ = true;
  }
  engine_.scheduler_.Reconsider();
}

absl::Status BatchJob::OverdueError() const {
  const std::lock_guard lock(mutex_);
  if (cancelled_) return cancel_reason_;
  return absl::DeadlineExceededError(
      fmt::format("the batch's timeout of {} ms passed",
                  std::chrono::round<std::chrono::milliseconds>(deadline_ - arrival_).count()));
}

void BatchJob::Run(Scheduler::Task task, Scheduler::Worker& worker) {
  if (task.begin == task.end) {
    Pin(task.group, worker);
  } else {
    Runner(*this, task, worker).Run();
  }
}

void BatchJob::Pin(std::uint32_t g, Scheduler::Worker& worker) {
  const Group& group = batch_.groups[g];
  const auto pin = [&](absl::StatusOr<SnapshotPtr> snapshot) {
    groups_[g].pinned = std::make_unique<PinnedGroup>(group, std::move(snapshot), engine_.indexes_);
  };
  if (!group.refusal.ok()) {
    pin(group.refusal);
  } else if (Overdue(Clock::now())) {
    pin(OverdueError());
  } else if (group.map.empty()) {
    pin(SnapshotPtr());
  } else if (SnapshotPtr snapshot = engine_.catalog_.Peek(group.map);
             snapshot && snapshot->version >= group.min_version &&
             (group.map_uid == 0 || group.map_uid == snapshot->uid) &&
             snapshot->content->cells().width() * snapshot->content->cells().height() <=
                 kQuickToDeriveCells) {
    pin(std::move(snapshot));
  } else {
    Rest();
    worker.WithoutPermit([&] { pin(AwaitSnapshot(group)); });
  }
  ScheduleQueries(g);
}

absl::StatusOr<SnapshotPtr> BatchJob::AwaitSnapshot(const Group& group) const {
  const Clock::time_point give_up = arrival_ + engine_.options_.version_wait;
  for (;;) {
    const Clock::time_point until = std::min({give_up, deadline_, Clock::now() + kWaitSlice});
    absl::StatusOr<SnapshotPtr> snapshot =
        engine_.catalog_.Get(group.map, group.min_version, until);
    const bool may_come = group.min_version > 0 && (absl::IsFailedPrecondition(snapshot.status()) ||
                                                    absl::IsNotFound(snapshot.status()));
    const Clock::time_point now = Clock::now();
    if (!may_come || now < until) return snapshot;
    if (Overdue(now)) return OverdueError();
    if (now >= give_up) return snapshot;
  }
}

void BatchJob::ScheduleQueries(std::uint32_t g) {
  std::vector<Scheduler::Task> tasks;
  {
    const std::lock_guard lock(mutex_);
    GroupState& state = groups_[g];
    state.scheduled = true;
    for (std::uint32_t q = 0; q < state.awaits_turn.size(); ++q) {
      if (state.awaits_turn[q]) continue;
      if (tasks.empty() || tasks.back().end != q || q - tasks.back().begin == kQueriesPerTask) {
        tasks.push_back({g, q, q});
      }
      ++tasks.back().end;
    }
  }
  engine_.scheduler_.Add(shared_from_this(), tasks, /*to_front=*/true);
}

void BatchJob::OnTurn(std::uint32_t group, std::uint32_t query) {
  {
    const std::lock_guard lock(mutex_);
    groups_[group].awaits_turn[query] = false;
    if (!groups_[group].scheduled) return;
  }
  const Scheduler::Task task = {group, query, query + 1};
  engine_.scheduler_.Add(shared_from_this(), {&task, 1});
}

void BatchJob::Rest() {
  const std::lock_guard lock(mutex_);
  if (!held_.empty()) sink_->Send(std::exchange(held_, {}), /*last=*/false);
}

void BatchJob::Deliver(std::uint32_t group, std::string_view bytes, std::size_t replies,
                       bool send_now) {
  engine_.queued_queries_ -= replies;
  std::unique_ptr<const PinnedGroup> finished;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  if ((groups_[group].unanswered -= replies) == 0) finished = std::move(groups_[group].pinned);
  unanswered_ -= replies;
  held_ += bytes;
  const bool last = unanswered_ == 0;
  if (last || (!held_.empty() && (send_now || held_.size() >= kSendAtBytes))) {
    sink_->Send(std::exchange(held_, {}), last);
  }
}

}  // namespace wayline::server
