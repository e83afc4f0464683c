#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "server/world/memory_budget.h"

namespace wayline::server {

// For its scope, the parts that this thread makes are booked as work instead of maps. It is for a
// copy that is made only to be checked, which must not unload a map or have one refused.
class ThrowawayParts {
 public:
  ThrowawayParts() : outer_(std::exchange(current, MemoryUse::kWork)) {}
  ThrowawayParts(const ThrowawayParts&) = delete;
  ThrowawayParts& operator=(const ThrowawayParts&) = delete;
  ~ThrowawayParts() { current = outer_; }

  // What a part that is made now is booked as.
  static MemoryUse CurrentUse() { return current; }

 private:
  static inline thread_local MemoryUse current = MemoryUse::kMaps;
  MemoryUse outer_;
};

// As make_shared, for a part of a map. The part is on the memory budget's books for as long as it
// lives, and once, however many versions and forks share it. `heap_bytes` is what it holds outside
// itself.
template <typename T>
std::shared_ptr<T> MakeCounted(T value, std::size_t heap_bytes = 0) {
  struct Counted {
    Counted(T&& moved, std::size_t bytes)
        : value(std::move(moved)), charge(ThrowawayParts::CurrentUse(), bytes) {}
    T value;
    MemoryCharge charge;
  };
  constexpr std::size_t kAllocationBytes = 32;  // The reference counts and the allocator's header.
  auto counted =
      std::make_shared<Counted>(std::move(value), sizeof(Counted) + kAllocationBytes + heap_bytes);
  T* const part = &counted->value;
  return {std::move(counted), part};
}

}  // namespace wayline::server
