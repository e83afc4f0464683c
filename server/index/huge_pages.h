#pragma once

#include <bit>
#include <cstddef>

// Blocks that share huge pages with others of their size. An overlay has thousands of tables, each
// too small for a huge page, and a search reads a little of many. Thread-safe.

namespace wayline::server {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Starts at a huge page, and is in such pages where the system grants them. Throws std::bad_alloc.
void* MapHugePages(std::size_t bytes);
void UnmapHugePages(void* memory, std::size_t bytes);

// Few sizes, since each may hold a page that is nearly empty.
constexpr bool FitsSlabs(std::size_t bytes) {
  return std::has_single_bit(bytes) && bytes >= kHugePage / 256 && bytes <= kHugePage / 4;
}
void* TakeFromSlab(std::size_t bytes);
// A page goes back to the system with its last block.
void ReturnToSlab(void* block, std::size_t bytes);

}  // namespace wayline::server
