#include "server/runtime/engine.h"

#include <fmt/core.h>

#include "server/runtime/batch_job.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {

void BatchHandle::Cancel(const absl::Status& reason) const {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  if (const std::shared_ptr<BatchJob> job = job_.lock()) job->Cancel(reason);
}

absl::StatusOr<MemoryCharge> Engine::Admit(std::size_t queries, std::size_t bytes) {
  absl::StatusOr<MemoryCharge> admitted;
  if (queries > options_.max_batch_queries) {
    admitted = absl::InvalidArgumentError(
        fmt::format("the batch has {} queries, but the limit is {} (--max-batch-queries)", queries,
                    options_.max_batch_queries));
  } else if (queued_queries() + queries > options_.max_queued_queries) {
    admitted = absl::ResourceExhaustedError(
        fmt::format("the server is overloaded: it queues at most {} queries (--max-queued-queries)",
                    options_.max_queued_queries));
  } else {
    admitted = MemoryBudget::Reserve(MemoryUse::kWork, bytes, "the batch");
  }
  if (!admitted.ok()) metrics().RecordErrors(admitted.status().code(), queries);
  return admitted;
}

BatchHandle Engine::Submit(std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                           std::shared_ptr<ReplySink> sink) {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  const auto job =
      std::make_shared<BatchJob>(workshop_, std::move(lane), std::move(batch), std::move(sink));
  const bool some_wait = job->Start();
  if (some_wait && job->deadline().has_timeout()) {
    const std::lock_guard lock(mutex_);
    waiting_for_turns_.push_back(job);
  }
  return BatchHandle(job);
}

void Engine::ExpireWaits() {
  std::unique_lock lock(mutex_);
  std::erase_if(waiting_for_turns_, [](const auto& job) { return job.expired(); });
  const std::vector<std::weak_ptr<BatchJob>> waiting = waiting_for_turns_;
  lock.unlock();
  for (const std::weak_ptr<BatchJob>& each : waiting) {
    const std::shared_ptr<BatchJob> job = each.lock();
    if (job && job->Overdue(Clock::now())) job->turns().LeaveLines();
  }
}

}  // namespace wayline::server
