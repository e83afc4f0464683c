#pragma once

#include <cstddef>
#include <vector>

namespace wayline::server {

// Memory aligned to a cache line. If large, it is in huge pages where the system grants them, and
// goes back to the system when freed. Throws std::bad_alloc.
void* AllocateLarge(std::size_t bytes);
void FreeLarge(void* memory, std::size_t bytes);

// NOLINTBEGIN(readability-identifier-naming): the standard library chooses these names.
template <typename T>
struct LargeAllocator {
  using value_type = T;

  T* allocate(std::size_t count) { return static_cast<T*>(AllocateLarge(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { FreeLarge(memory, count * sizeof(T)); }
  bool operator==(const LargeAllocator&) const = default;
};
// NOLINTEND(readability-identifier-naming)

// For a table that is read at random: with small pages, most reads would also miss the TLB.
template <typename T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace wayline::server
