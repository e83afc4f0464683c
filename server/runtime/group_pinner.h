#pragma once

#include <chrono>
#include <memory>

#include "absl/status/statusor.h"
#include "server/runtime/batch_deadline.h"
#include "server/runtime/pinned_group.h"
#include "server/runtime/semaphore.h"
#include "server/runtime/waiting_room.h"

namespace wayline::server {

class Catalog;
class IndexBuilder;

// Finds the snapshot that answers a group. It waits if it must: for a version, for a map to load,
// or for a large map's view to be derived. Thread-safe.
class GroupPinner {
 public:
  using Pinned = std::unique_ptr<PinnedGroup>;

  GroupPinner(Catalog& catalog, IndexBuilder& indexes, int cores,
              std::chrono::milliseconds version_wait)
      : catalog_(catalog), indexes_(indexes), version_wait_(version_wait), large_builds_(cores) {}

  // Null if that would take a wait.
  Pinned TryPin(const Group& group, const BatchDeadline& deadline) const;
  // Gives up the worker's permit meanwhile.
  Pinned WaitAndPin(const Group& group, const BatchDeadline& deadline, Scheduler::Worker& worker);

 private:
  static constexpr int kSeats = 384;

  Pinned Pin(const Group& group, absl::StatusOr<SnapshotPtr> snapshot) const;
  Pinned PinSlowly(const Group& group, const BatchDeadline& deadline);
  absl::StatusOr<SnapshotPtr> AwaitSnapshot(const Group& group,
                                            const BatchDeadline& deadline) const;

  Catalog& catalog_;
  IndexBuilder& indexes_;
  const std::chrono::milliseconds version_wait_;
  // Apart, so that idle waits cannot crowd out loads.
  WaitingRoom awaiting_versions_{kSeats};
  WaitingRoom awaiting_maps_{kSeats};
  Semaphore large_builds_;  // Each takes a core, though it has no permit.
};

}  // namespace wayline::server
