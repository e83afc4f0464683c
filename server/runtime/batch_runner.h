#pragma once

#include <cstddef>
#include <string>

#include "server/runtime/batch_job.h"
#include "server/runtime/query_memory.h"

namespace wayline::server {

// Answers one task's run of queries, times them, and paces their searches.
class BatchRunner : public Pacer {
 public:
  BatchRunner(Workshop& workshop, BatchJob& job, const PinnedGroup& pinned, Scheduler::Task task,
              Scheduler::Worker& worker);

  void Run();
  // For a task of no queries: paces the work that its group's queries will share.
  void DoSharedWork(PinnedGroup& pinned);
  absl::Status Poll() override;
  absl::Status Reserve(std::size_t bytes) override;

 private:
  // Kept by the worker from task to task.
  struct Buffers {
    PathBuffers paths;
    std::string encoded;
  };

  static Buffers& ThisWorkersBuffers();

  AnyAnswer AskAsSeeker(const Query& query);
  AnyAnswer AskInColony(const Query& query, SearchContext& context);
  AnyAnswer Ask(const Query& query, SeekerMemory* seeker);
  void Encode(Reply& reply);
  absl::Status Claim(std::size_t bytes);
  // Gives the job the replies so far, and the queries not yet begun for any worker to take.
  void HandBack();

  Workshop& workshop_;
  BatchJob& job_;
  const Group& group_;
  const PinnedGroup& pinned_;
  Scheduler::Task rest_;
  Scheduler::Worker& worker_;
  Buffers& buffers_ = ThisWorkersBuffers();
  QueryMemory memory_;
  std::size_t replies_ = 0;
  Metrics::Tally tally_;
  Clock::time_point started_;  // Of the query in hand, moved on by the time that it has waited.
};

}  // namespace wayline::server
