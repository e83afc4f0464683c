#include "server/index/large_vector.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace wayline::server {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

std::size_t InHugePages(std::size_t bytes) { return (bytes + kHugePage - 1) & ~(kHugePage - 1); }

}  // namespace

void* AllocateLarge(std::size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, kCacheLine);
  // Maps one huge page too many, and gives back what lies outside the aligned part.
  const std::size_t size = InHugePages(bytes);
  void* mapped =
      mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* memory = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(memory + size, kHugePage - lead);
  // The tail stays in small pages, so that no more is resident than was asked for.
  madvise(memory, bytes & ~(kHugePage - 1), MADV_HUGEPAGE);
  return memory;
}

void FreeLarge(void* memory, std::size_t bytes) {
  if (bytes < kHugePage) return ::operator delete(memory, kCacheLine);
  munmap(memory, InHugePages(bytes));
}

}  // namespace wayline::server
