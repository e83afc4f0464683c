#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

#include "server/runtime/group_pinner.h"
#include "server/runtime/metrics.h"
#include "server/runtime/scheduler.h"
#include "server/runtime/seeker_table.h"
#include "server/runtime/waiting_room.h"

namespace wayline::server {

// What all batches in flight share. Each part is thread-safe.
struct Workshop {
  const std::chrono::milliseconds max_search_time;
  SeekerTable& seekers;
  GroupPinner pinner;
  WaitingRoom awaiting_memory{192};
  std::atomic<std::size_t> queued_queries = 0;
  Metrics metrics{};
  Scheduler scheduler;  // Last, so that its threads stop first.
};

}  // namespace wayline::server
