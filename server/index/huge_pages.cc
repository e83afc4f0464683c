#include "server/index/huge_pages.h"

#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"

namespace wayline::server {
namespace {

std::size_t InHugePages(std::size_t bytes) { return (bytes + kHugePage - 1) & ~(kHugePage - 1); }

// The slabs of one size of block. A slab is one huge page.
class Slabs {
 public:
  static Slabs& For(std::size_t bytes) {
    // Never destroyed, since an index may be freed as the program ends.
    static auto* const kBySize = new std::array<Slabs, std::countr_zero(kHugePage)>;
    return (*kBySize)[std::countr_zero(bytes)];
  }

  // From the lowest slab that has room, so that the others have a chance to empty.
  void* Take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (with_room_.empty()) Grow();
    auto& [memory, slab] = *with_room_.begin();
    // With none returned, the blocks in use are the first ones.
    void* block = slab.returned != nullptr ? std::exchange(slab.returned, slab.returned->next)
                                           : static_cast<void*>(memory + slab.in_use * bytes);
    if (++slab.in_use * bytes == kHugePage) full_.insert(with_room_.extract(with_room_.begin()));
    return block;
  }

  // Allocates nothing, so it cannot fail.
  void Return(void* block) {
    char* memory = static_cast<char*>(block) - reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    const std::lock_guard lock(mutex_);
    with_room_.insert(full_.extract(memory));
    Slab& slab = with_room_.at(memory);
    slab.returned = new (block) Returned{slab.returned};
    if (--slab.in_use > 0) return;
    with_room_.erase(memory);
    UnmapHugePages(memory, kHugePage);
  }

 private:
  struct Returned {
    Returned* next;
  };
  struct Slab {
    std::size_t in_use = 0;
    Returned* returned = nullptr;
  };

  void Grow() {
    void* memory = MapHugePages(kHugePage);
    absl::Cleanup if_not_listed = [memory] { UnmapHugePages(memory, kHugePage); };
    with_room_.try_emplace(static_cast<char*>(memory));
    std::move(if_not_listed).Cancel();
  }

  std::mutex mutex_;
  std::map<char*, Slab> with_room_;  // Both by address.
  std::map<char*, Slab> full_;
};

}  // namespace

void* MapHugePages(std::size_t bytes) {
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

void UnmapHugePages(void* memory, std::size_t bytes) { munmap(memory, InHugePages(bytes)); }

void* TakeFromSlab(std::size_t bytes) { return Slabs::For(bytes).Take(bytes); }

void ReturnToSlab(void* block, std::size_t bytes) { Slabs::For(bytes).Return(block); }

}  // namespace wayline::server
