#pragma once

#include <cstddef>

#include "server/world/memory_budget.h"

namespace wayline::server {

inline constexpr std::size_t kMiB = std::size_t{1} << 20;

// While it lives, the memory budget has this limit.
struct MemoryLimit {
  explicit MemoryLimit(std::size_t bytes) { MemoryBudget::SetLimit(bytes); }
  ~MemoryLimit() { MemoryBudget::SetLimit(MemoryBudget::kUnlimited); }
};

// While it lives, the memory budget has this much room beyond what was in use when it was made.
struct MemoryRoom : MemoryLimit {
  explicit MemoryRoom(std::size_t bytes) : MemoryLimit(MemoryBudget::Used() + bytes) {}
};

}  // namespace wayline::server
