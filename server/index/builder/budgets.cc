#include "server/index/builder/budgets.h"

#include <algorithm>

#include "server/world/derived_cache.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

// A small map has room for labels, and a large one for an overlay.
constexpr std::size_t kLeastDefaultBytes = std::size_t{512} << 20;
constexpr std::size_t kDefaultBytesPerCell = 320;
constexpr std::int64_t kCellsPerCpuTime = std::int64_t{512} * 512;
constexpr std::int64_t kMostCpuTimes = 16;

std::size_t Less(std::size_t bytes, std::size_t taken) { return bytes - std::min(bytes, taken); }

std::size_t BytesForIndex(const IndexBuilder::Options& options, std::int64_t cells,
                          std::size_t bytes_beside) {
  // Other maps' derived data can give way; the rest of the server's memory cannot.
  const std::size_t fixed =
      MemoryBudget::Used(MemoryUse::kMaps) + MemoryBudget::Used(MemoryUse::kSeekers);
  const std::size_t room = Less(MemoryBudget::Limit(), fixed);
  // A default leaves some of that to queries, and some of the cache to other maps.
  const std::size_t by_default =
      std::min({std::max(kLeastDefaultBytes, kDefaultBytesPerCell * cells), room / 2,
                DerivedCache::TotalCap() / 4 * 3});
  return Less(std::min(options.max_bytes_per_map.value_or(by_default), room), bytes_beside);
}

}  // namespace

BuildBudget BudgetFor(const IndexBuilder::Options& options, const Accelerator& accelerator,
                      std::int64_t cells, std::size_t bytes_beside,
                      const std::atomic<bool>& cancelled) {
  const int times = std::clamp<std::int64_t>(cells / kCellsPerCpuTime, 1, kMostCpuTimes);
  return {BytesForIndex(options, cells, bytes_beside),
          options.max_cpu_time.value_or(accelerator.cpu_time) * times, &cancelled,
          options.max_cpu_time ? 0 : times};
}

}  // namespace wayline::server
