#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "server/runtime/batch.h"
#include "server/runtime/workshop.h"

namespace wayline::server {

class BatchJob;

// A batch in flight. It does not keep the batch alive.
class BatchHandle {
 public:
  BatchHandle() = default;
  explicit BatchHandle(std::weak_ptr<BatchJob> job) : job_(std::move(job)) {}

  // Stops its searches, and gives each unanswered query the error `reason`.
  void Cancel(const absl::Status& reason) const;

 private:
  std::weak_ptr<BatchJob> job_;
};

// Answers batches of queries on the catalog's maps. Thread-safe.
class Engine {
 public:
  struct Options {
    int threads = 1;
    std::size_t max_batch_queries = 16'384;
    std::size_t max_goals = 1'024;
    std::size_t max_avoided_cells = 65'536;
    std::size_t max_queued_queries = std::size_t{1} << 20;
    std::chrono::milliseconds max_search_time = std::chrono::seconds(10);
    std::chrono::milliseconds version_wait = std::chrono::seconds(2);
  };

  // Its destructor finishes the batches in flight; cancel them first to be quick.
  Engine(Catalog& catalog, IndexBuilder& indexes, SeekerTable& seekers, const Options& options)
      : options_(options),
        workshop_{.max_search_time = options.max_search_time,
                  .seekers = seekers,
                  .pinner = {catalog, indexes, options.threads, options.version_wait},
                  .scheduler = Scheduler(options.threads)} {}

  // If a batch of this many queries would be taken now, reserves the memory that it takes. A
  // refusal is counted in the metrics.
  absl::StatusOr<MemoryCharge> Admit(std::size_t queries, std::size_t bytes = 0);
  // Starts an admitted batch and returns at once. `sink` gets one reply for each query, and then a
  // last Send. A lane is one client's fair share of the workers.
  BatchHandle Submit(std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                     std::shared_ptr<ReplySink> sink);

  // Fails the queries whose batch has timed out while they wait for their seeker's turn. Call it a
  // few times a second.
  void ExpireWaits();

  const Options& options() const { return options_; }
  std::size_t queued_queries() const { return workshop_.queued_queries; }
  Scheduler& scheduler() { return workshop_.scheduler; }
  SeekerTable& seekers() { return workshop_.seekers; }
  Metrics& metrics() { return workshop_.metrics; }

 private:
  const Options options_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<BatchJob>> waiting_for_turns_;
  Workshop workshop_;
};

}  // namespace wayline::server
