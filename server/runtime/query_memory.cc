#include "server/runtime/query_memory.h"

#include <algorithm>

namespace wayline::server {
namespace {

constexpr std::size_t kLittleMemory = std::size_t{2} << 20;

// It lives in the workspace, and so goes when that does.
struct KeptScratch {
  MemoryCharge charge{MemoryUse::kWork};
};

// There can be a thousand workers, so even a little must be claimed once memory is short.
bool NeedsNoClaim(std::size_t bytes) {
  return bytes <= kLittleMemory / 32 ||
         (bytes <= kLittleMemory && MemoryBudget::Free() >= MemoryBudget::Limit() / 4);
}

}  // namespace

std::size_t QueryMemory::NeededForScratch() {
  active_ = true;
  MemoryCharge& kept = workspace_.Get<KeptScratch>().charge;
  const std::size_t scratch = workspace_.bytes();
  const std::size_t covered = kept.bytes() + claimed_for_scratch_;
  if (scratch <= covered) return 0;
  if (claimed_for_scratch_ == 0 && NeedsNoClaim(scratch)) {
    kept.Resize(scratch);
    return 0;
  }
  const std::size_t needed = scratch + scratch / 4 - covered;  // With room to grow into.
  claimed_for_scratch_ += needed;
  return needed;
}

std::size_t QueryMemory::NeededToAllocate(std::size_t bytes) {
  active_ = true;
  bytes = std::min(bytes, MemoryBudget::kUnlimited);
  if (!NeedsNoClaim(unclaimed_.bytes() + bytes)) return bytes;
  unclaimed_.Resize(unclaimed_.bytes() + bytes);
  return 0;
}

void QueryMemory::Settle() {
  workspace_.Trim();
  // Scratch that others are waiting for is worth more to them than to this worker's next query.
  if (MemoryBudget::Free() < MemoryBudget::Limit() / 2 && workspace_.bytes() > kLittleMemory) {
    workspace_ = {};
  }
  workspace_.Get<KeptScratch>().charge.Resize(workspace_.bytes());
  unclaimed_.Resize(0);
  claim_.Release();
  claimed_for_scratch_ = 0;
  active_ = false;
}

}  // namespace wayline::server
