#pragma once

#include <cstddef>
#include <string>

#include "server/runtime/batch_job.h"

namespace wayline::server {

// Answers one task's run of queries, times them, and paces their searches.
class BatchJob::Runner : public Pacer {
 public:
  Runner(BatchJob& job, Scheduler::Task task, Scheduler::Worker& worker);

  void Run();
  absl::Status Poll() override;
  absl::Status Reserve(std::size_t bytes) override;

 private:
  // Kept by the worker from task to task.
  struct Buffers {
    SearchResult path;
    std::string encoded;
  };

  AnyAnswer AskAsSeeker(const Query& query);
  AnyAnswer Ask(const Query& query, SeekerMemory* seeker);
  // Gives the job the replies so far, and the queries not yet begun for any worker to take.
  void HandBack(bool send_now);

  BatchJob& job_;
  Scheduler::Task rest_;
  Scheduler::Worker& worker_;
  const Group& group_;
  const PinnedGroup& pinned_;
  Buffers& buffers_;
  MemoryClaim claim_;  // Of the query in hand.
  std::size_t replies_ = 0;
  Metrics::Tally tally_;
  Clock::time_point started_;  // Of the query in hand, moved on by the time that it was parked.
};

}  // namespace wayline::server
