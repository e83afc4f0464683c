#pragma once

#include <atomic>
#include <cstddef>

#include "server/index/builder/build_queue.h"
#include "server/index/builder/demand.h"
#include "server/index/index_builder.h"
#include "server/index/indexes.h"

namespace wayline::server {

// Does the background work. A job moves a view's tiers on from the lowest up, and is passed on when
// it comes to one that is a later lane's. Thread-safe.
class JobRunner {
 public:
  // All three must outlive this.
  JobRunner(const IndexBuilder::Options& options, const Indexes& untried, Demand& demand);

  // Queues the job for when its map's demand allows.
  void Schedule(BuildJob job);
  BuildQueue& queue() { return queue_; }

 private:
  void Run(const BuildJob& job, const std::atomic<bool>& cancelled);
  void RunOnGrid(const BuildJob& job, const AnyContent& content,
                 const std::atomic<bool>& cancelled);
  void RunOnMesh(const BuildJob& job, const AnyContent& content,
                 const std::atomic<bool>& cancelled);
  void PassOn(BuildJob job, const AnyContent& content, Lane lane, std::size_t tier);
  void CatchUp(const BuildJob& job, AnyContent content, std::size_t tier, IndexPtr index,
               BuildBudget& budget);
  Indexes TiersOf(const BuildJob& job, const MapView& view) const;

  const IndexBuilder::Options& options_;
  const Indexes& untried_;
  Demand& demand_;
  BuildQueue queue_;  // Last, since its threads use the rest.
};

}  // namespace wayline::server
