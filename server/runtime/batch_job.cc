#include "server/runtime/batch_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "server/catalog/catalog.h"
#include "server/runtime/batch_runner.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kQueriesPerTask = 64;
constexpr std::size_t kSendAtBytes = 64 << 10;
// Open groups beyond one for each worker, so that a group that waits holds up no other.
constexpr int kSpareOpenGroups = 3;
constexpr int kMostBlockedPins = 384;
// A wait for a version looks this often whether its batch was cancelled.
constexpr auto kWaitSlice = std::chrono::milliseconds(100);

// Deriving a large map's bitmaps and regions can take many quanta, and cannot give way.
MapView::Work SlowWorkFor(const MapSnapshot& snapshot, const Profile& profile) {
  constexpr int kQuickToDeriveCells = 1 << 20;
  const CellTiles& cells = snapshot.content->cells();
  if (cells.width() * cells.height() <= kQuickToDeriveCells) return MapView::Work::kNothing;
  return MapView::WorkToCreate(snapshot, profile);
}

bool HasWantedUid(const MapSnapshot& snapshot, const Group& group) {
  return group.map_uid == 0 || group.map_uid == snapshot.uid;
}

}  // namespace

BatchJob::BatchJob(Engine& engine, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                   std::shared_ptr<ReplySink> sink)
    : Job(std::move(lane)),
      engine_(engine),
      batch_(std::move(batch)),
      sink_(std::move(sink)),
      deadline_(batch_.timeout ? arrival_ + *batch_.timeout : Clock::time_point::max()),
      groups_(batch_.groups.size()) {}

bool BatchJob::Start() {
  bool some_wait = false;
  std::unique_lock lock(mutex_);
  for (std::uint32_t g = 0; g < groups_.size(); ++g) {
    const Group& group = batch_.groups[g];
    unanswered_ += groups_[g].unanswered = group.queries.size();
    groups_[g].turns.resize(group.queries.size());
    for (std::uint32_t q = 0; q < group.queries.size(); ++q) {
      if (group.queries[q].seeker.empty()) continue;
      const auto on_done = [job = shared_from_this(), g, q](bool has_turn) {
        job->OnTurn(g, q, has_turn);
      };
      if (engine_.seekers_.JoinLine({group.map, group.queries[q].seeker}, {this, on_done}))
        continue;
      groups_[g].turns[q] = Turn::kAwaited;
      some_wait = true;
    }
  }
  engine_.queued_queries_ += unanswered_;
  if (unanswered_ == 0) sink_->Send({}, /*last=*/true);
  lock.unlock();
  for (int i = 0; i < engine_.options_.threads + kSpareOpenGroups; ++i) OpenNextGroup();
  return some_wait;
}

// In order, so the open groups include the earliest, which waits for no turn of a later one.
void BatchJob::OpenNextGroup() {
  std::unique_lock lock(mutex_);
  while (next_group_ < groups_.size() && groups_[next_group_].turns.empty()) ++next_group_;
  if (next_group_ == groups_.size()) return;
  const Scheduler::Task pin = {next_group_++, 0, 0};
  lock.unlock();
  engine_.scheduler_.Add(shared_from_this(), {&pin, 1});
}

void BatchJob::Cancel(const absl::Status& reason) {
  {
    const std::lock_guard lock(mutex_);
    cancel_reason_.Update(reason);
    if (cancelled_.exchange(true)) return;
  }
  LeaveLines();
  engine_.scheduler_.Reconsider();
}

void BatchJob::LeaveLines() {
  std::set<SeekerKey> lines;
  std::unique_lock lock(mutex_);
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const Group& group = batch_.groups[g];
    for (std::size_t q = 0; q < group.queries.size(); ++q) {
      if (groups_[g].turns[q] == Turn::kAwaited) lines.insert({group.map, group.queries[q].seeker});
    }
  }
  lock.unlock();
  for (const SeekerKey& key : lines) engine_.seekers_.LeaveLine(key, this);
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
             snapshot && snapshot->version >= group.min_version && HasWantedUid(*snapshot, group) &&
             SlowWorkFor(*snapshot, group.profile) == MapView::Work::kNothing) {
    pin(std::move(snapshot));
  } else {
    const bool for_version = group.min_version > (snapshot ? snapshot->version : 0);
    std::atomic<int>& blocked = for_version ? engine_.awaiting_versions_ : engine_.awaiting_maps_;
    if (++blocked > kMostBlockedPins) {
      pin(absl::ResourceExhaustedError("too many groups are waiting for a map or a version"));
    } else {
      Rest();
      worker.WithoutPermit([&] { groups_[g].pinned = PinSlowly(group); });
    }
    --blocked;
  }
  ScheduleQueries(g);
}

std::unique_ptr<PinnedGroup> BatchJob::PinSlowly(const Group& group) const {
  absl::StatusOr<SnapshotPtr> snapshot = AwaitSnapshot(group);
  std::unique_lock building(engine_.large_builds_, std::defer_lock);
  if (snapshot.ok() && SlowWorkFor(**snapshot, group.profile) == MapView::Work::kEverything) {
    while (!building && !Overdue(Clock::now())) building.try_lock_for(kWaitSlice);
    if (Overdue(Clock::now())) snapshot = OverdueError();
  }
  return std::make_unique<PinnedGroup>(group, std::move(snapshot), engine_.indexes_);
}

absl::StatusOr<SnapshotPtr> BatchJob::AwaitSnapshot(const Group& group) const {
  if (const SnapshotPtr held = engine_.catalog_.Peek(group.map);
      group.map_uid != 0 && (!held || !HasWantedUid(*held, group))) {
    // Either the client or this replica is behind. No version of another map is worth waiting for.
    const absl::StatusOr<MapInfo> latest = engine_.catalog_.Describe(group.map);
    if (latest.ok() && !HasWantedUid(*latest->snapshot, group)) return latest->snapshot;
  }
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
    for (std::uint32_t q = 0; q < state.turns.size(); ++q) {
      if (state.turns[q] == Turn::kAwaited) continue;
      if (tasks.empty() || tasks.back().end != q || q - tasks.back().begin == kQueriesPerTask) {
        tasks.push_back({g, q, q});
      }
      ++tasks.back().end;
    }
  }
  engine_.scheduler_.Add(shared_from_this(), tasks, /*to_front=*/true);
}

void BatchJob::OnTurn(std::uint32_t group, std::uint32_t query, bool has_turn) {
  {
    const std::lock_guard lock(mutex_);
    groups_[group].turns[query] = has_turn ? Turn::kHeldOrNeedless : Turn::kGivenUp;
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
  std::unique_lock lock(mutex_);
  if ((groups_[group].unanswered -= replies) == 0) finished = std::move(groups_[group].pinned);
  unanswered_ -= replies;
  held_ += bytes;
  const bool last = unanswered_ == 0;
  if (last || (!held_.empty() && (send_now || held_.size() >= kSendAtBytes))) {
    sink_->Send(std::exchange(held_, {}), last);
  }
  lock.unlock();
  if (finished) OpenNextGroup();
}

}  // namespace wayline::server
