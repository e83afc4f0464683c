#pragma once

#include <cstddef>

#include "server/search/workspace.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// The books of one worker's queries, one after the other. The scratch that the worker keeps between
// queries is a plain charge. What a query needs beyond that, it claims. A little is only charged,
// so a quick query takes no lock and never waits behind large ones.
class QueryMemory {
 public:
  explicit QueryMemory(Workspace& workspace) : workspace_(workspace) {}

  // These two return how many more bytes the query must claim before it goes on.
  std::size_t NeededForScratch();
  std::size_t NeededToAllocate(std::size_t bytes);

  MemoryClaim& claim() { return claim_; }

  void EndQuery() {
    if (active_) Settle();
  }

 private:
  void Settle();

  Workspace& workspace_;
  MemoryClaim claim_;
  // The rest is of the query in hand.
  bool active_ = false;
  std::size_t claimed_for_scratch_ = 0;
  MemoryCharge unclaimed_{MemoryUse::kWork};
};

}  // namespace wayline::server
