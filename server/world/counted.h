#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "server/world/memory_budget.h"

namespace wayline::server {

// As make_shared, for a part of a map. The part is on the memory budget's books for as long as it
// lives, and once, however many versions and forks share it. `heap_bytes` is what it holds outside
// itself.
template <typename T>
std::shared_ptr<T> MakeCounted(T value, std::size_t heap_bytes = 0) {
  struct Counted {
    Counted(T&& moved, std::size_t bytes)
        : value(std::move(moved)), charge(MemoryUse::kMaps, bytes) {}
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
