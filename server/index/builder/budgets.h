#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "server/index/accelerator.h"
#include "server/index/index_builder.h"

namespace wayline::server {

// What one build or repair may take on a map of that many cells, whose other indexes take
// `bytes_beside`. It is for the calling thread.
BuildBudget BudgetFor(const IndexBuilder::Options& options, const Accelerator& accelerator,
                      std::int64_t cells, std::size_t bytes_beside,
                      const std::atomic<bool>& cancelled);

}  // namespace wayline::server
