#include "server/index/large_vector.h"

#include <new>

#include "server/index/huge_pages.h"

namespace wayline::server {
namespace {

constexpr std::align_val_t kCacheLine{64};

}  // namespace

void* AllocateLarge(std::size_t bytes) {
  if (bytes >= kHugePage) return MapHugePages(bytes);
  return FitsSlabs(bytes) ? TakeFromSlab(bytes) : ::operator new(bytes, kCacheLine);
}

void FreeLarge(void* memory, std::size_t bytes) {
  if (bytes >= kHugePage) return UnmapHugePages(memory, bytes);
  if (FitsSlabs(bytes)) return ReturnToSlab(memory, bytes);
  ::operator delete(memory, kCacheLine);
}

}  // namespace wayline::server
