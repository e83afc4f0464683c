#include "server/runtime/group_pinner.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "server/catalog/catalog.h"
#include "server/world/allocation_failure.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

// A wait looks this often whether its batch was cancelled.
constexpr auto kWaitSlice = std::chrono::milliseconds(100);

// A polygon is about as much to derive as sixteen cells.
std::size_t CellsIn(const MapSnapshot& snapshot) {
  if (snapshot.mesh) return std::size_t{16} * snapshot.mesh->walkable().polygon_limit();
  const CellTiles& cells = snapshot.content->cells();
  return static_cast<std::size_t>(cells.width()) * cells.height();
}

// Deriving a large map's bitmaps and regions can take many quanta, and cannot give way.
MapView::Work SlowWorkFor(const MapSnapshot& snapshot, const Profile& profile) {
  constexpr std::size_t kQuickToDeriveCells = 1 << 20;
  if (CellsIn(snapshot) <= kQuickToDeriveCells) return MapView::Work::kNothing;
  if (!snapshot.mesh) return MapView::WorkToCreate(snapshot, profile);
  return MeshView::TakesWork(snapshot, profile) ? MapView::Work::kEverything
                                                : MapView::Work::kNothing;
}

absl::Status MakeRoomForView(const MapSnapshot& snapshot) {
  const std::size_t bytes = 2 * CellsIn(snapshot);  // Mostly region labels, on broken ground.
  if (MemoryBudget::MakeRoom(bytes)) return absl::OkStatus();
  return MemoryBudget::Refusal("this kind of unit's view of the map", bytes);
}

bool HasWantedUid(const MapSnapshot& snapshot, const Group& group) {
  return group.map_uid == 0 || group.map_uid == snapshot.uid;
}

}  // namespace

GroupPinner::Pinned GroupPinner::Pin(const Group& group,
                                     absl::StatusOr<SnapshotPtr> snapshot) const {
  absl::StatusOr<Pinned> pinned = UnlessOutOfMemory([&]() -> absl::StatusOr<Pinned> {
    return std::make_unique<PinnedGroup>(group, std::move(snapshot), indexes_);
  });
  if (pinned.ok()) return *std::move(pinned);
  return std::make_unique<PinnedGroup>(group, pinned.status(), indexes_);
}

GroupPinner::Pinned GroupPinner::TryPin(const Group& group, const BatchDeadline& deadline) const {
  if (!group.refusal.ok()) return Pin(group, group.refusal);
  if (absl::Status late = deadline.Check(Clock::now()); !late.ok()) return Pin(group, late);
  if (group.map.empty()) return Pin(group, SnapshotPtr());
  SnapshotPtr snapshot = catalog_.Peek(group.map);
  if (!snapshot || snapshot->version < group.min_version || !HasWantedUid(*snapshot, group) ||
      SlowWorkFor(*snapshot, group.profile) != MapView::Work::kNothing) {
    return nullptr;
  }
  return Pin(group, std::move(snapshot));
}

GroupPinner::Pinned GroupPinner::WaitAndPin(const Group& group, const BatchDeadline& deadline,
                                            Scheduler::Worker& worker) {
  const auto version_held = [&] {
    const SnapshotPtr held = catalog_.Peek(group.map);
    return held ? held->version : 0;
  };
  WaitingRoom& room = group.min_version > version_held() ? awaiting_versions_ : awaiting_maps_;
  Pinned pinned;
  if (room.Wait(worker, [&] { pinned = PinSlowly(group, deadline); })) return pinned;
  return Pin(group,
             absl::ResourceExhaustedError("too many groups are waiting for a map or a version"));
}

GroupPinner::Pinned GroupPinner::PinSlowly(const Group& group, const BatchDeadline& deadline) {
  absl::StatusOr<SnapshotPtr> snapshot =
      UnlessOutOfMemory([&] { return AwaitSnapshot(group, deadline); });
  const auto needs_large_build = [&] {
    return snapshot.ok() && SlowWorkFor(**snapshot, group.profile) == MapView::Work::kEverything;
  };
  std::unique_lock building(large_builds_, std::defer_lock);
  if (needs_large_build()) {
    while (!building && !deadline.Passed(Clock::now())) building.try_lock_for(kWaitSlice);
    absl::Status status = deadline.Check(Clock::now());
    if (status.ok() && needs_large_build()) status = MakeRoomForView(**snapshot);
    if (!status.ok()) snapshot = status;
  }
  return Pin(group, std::move(snapshot));
}

absl::StatusOr<SnapshotPtr> GroupPinner::AwaitSnapshot(const Group& group,
                                                       const BatchDeadline& deadline) const {
  if (const SnapshotPtr held = catalog_.Peek(group.map);
      group.map_uid != 0 && (!held || !HasWantedUid(*held, group))) {
    // Either the client or this replica is behind. No version of another map is worth waiting for.
    const absl::StatusOr<MapInfo> latest = catalog_.Describe(group.map);
    if (latest.ok() && !HasWantedUid(*latest->snapshot, group)) return latest->snapshot;
  }
  const Clock::time_point give_up = deadline.arrival() + version_wait_;
  for (;;) {
    const Clock::time_point until = std::min({give_up, deadline.time(), Clock::now() + kWaitSlice});
    absl::StatusOr<SnapshotPtr> snapshot = catalog_.Get(group.map, group.min_version, until);
    const bool may_come = group.min_version > 0 && (absl::IsFailedPrecondition(snapshot.status()) ||
                                                    absl::IsNotFound(snapshot.status()));
    const Clock::time_point now = Clock::now();
    if (!may_come || now < until) return snapshot;
    if (deadline.Passed(now)) return deadline.Check(now);
    if (now >= give_up) return snapshot;
  }
}

}  // namespace wayline::server
