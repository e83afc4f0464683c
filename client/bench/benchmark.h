#pragma once

#include "absl/status/statusor.h"
#include "client/bench/options.h"
#include "client/bench/report.h"

namespace wayline::bench {

// Sets the load up, runs it and clears up after it. Fails only if it cannot start.
absl::StatusOr<Findings> RunBenchmark(const Options& options);

}  // namespace wayline::bench
