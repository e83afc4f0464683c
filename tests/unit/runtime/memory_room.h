#pragma once

#include <cstddef>

#include "server/world/memory_budget.h"

namespace wayline::server {

inline constexpr std::size_t kMiB = std::size_t{1} << 20;

// While it lives, the memory budget has this much room beyond what was in use when it was made.
struct MemoryRoom {
  explicit MemoryRoom(std::size_t bytes) { MemoryBudget::SetLimit(MemoryBudget::Used() + bytes); }
  ~MemoryRoom() { MemoryBudget::SetLimit(MemoryBudget::kUnlimited); }
};

}  // namespace wayline::server
