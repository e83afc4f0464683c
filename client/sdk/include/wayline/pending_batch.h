#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

#include "wayline/v1/queries.pb.h"

namespace wayline {

// One result for each query of a batch, in the order of its groups and their queries. A result
// repeats its query's id, which need not be set or unique. Split results are already merged.
using Results = std::vector<v1::Result>;

// Runs once, on the client's network thread, or inside Submit if the client has no room for the
// batch. It must not block, nor wait for another batch.
using ResultsCallback = std::function<void(Results)>;

namespace internal {
class BatchState;
}

// A submitted batch. Whatever the server does, it becomes ready by its timeout plus a short grace.
// Thread-safe; copies refer to the same batch, and dropping them does not cancel it.
class PendingBatch {
 public:
  // No batch: ready, with no results.
  PendingBatch() = default;
  explicit PendingBatch(std::shared_ptr<internal::BatchState> state) : state_(std::move(state)) {}

  // Never blocks.
  bool Ready() const;
  // Whether the batch became ready in time.
  bool WaitFor(std::chrono::nanoseconds timeout) const;
  // Waits until the batch is ready and hands over its results. A second call gets none.
  Results Take();
  // Stops the batch's searches. It soon becomes ready, with the error `cancelled` for each query
  // not yet answered.
  void Cancel();

 private:
  std::shared_ptr<internal::BatchState> state_;
};

}  // namespace wayline
