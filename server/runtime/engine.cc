#include "server/runtime/engine.h"

#include <fmt/core.h>

#include "server/runtime/batch_job.h"

namespace wayline::server {

void BatchHandle::Cancel(const absl::Status& reason) const {
  if (const std::shared_ptr<BatchJob> job = job_.lock()) job->Cancel(reason);
}

absl::Status Engine::Admit(std::size_t queries) {
  absl::Status status;
  if (queries > options_.max_batch_queries) {
    status = absl::InvalidArgumentError(
        fmt::format("the batch has {} queries, but the limit is {} (--max-batch-queries)", queries,
                    options_.max_batch_queries));
  } else if (queued_queries_ + queries > options_.max_queued_queries) {
    status = absl::ResourceExhaustedError(
        fmt::format("the server is overloaded: it queues at most {} queries (--max-queued-queries)",
                    options_.max_queued_queries));
  }
  if (!status.ok()) metrics_.RecordErrors(status.code(), queries);
  return status;
}

BatchHandle Engine::Submit(std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                           std::shared_ptr<ReplySink> sink) {
  const auto job =
      std::make_shared<BatchJob>(*this, std::move(lane), std::move(batch), std::move(sink));
  job->Start();
  return BatchHandle(job);
}

}  // namespace wayline::server
