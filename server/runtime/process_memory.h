#pragma once

#include <cstddef>
#include <filesystem>

#include "server/runtime/clock.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// The process's resident memory, or 0 if the system does not tell.
std::size_t ResidentBytes();

// The least of the machine's memory, the limits of the process's cgroup and of those above it, and
// the process's own resource limits. /proc and /sys are looked for under `root`.
std::size_t UsableMemoryBytes(const std::filesystem::path& root = "/");

// Keeps the memory budget true to what the system sees, by booking the resident memory that nobody
// else has.
class MemoryAuditor {
 public:
  // Call it a few times a second. Returns whether the process is within its budget.
  bool Audit();

 private:
  void BookTheRest();

  MemoryCharge rest_{MemoryUse::kOther};
  Clock::time_point trimmed_ = Clock::now();
  std::size_t rest_when_trimmed_ = 0;
};

}  // namespace wayline::server
