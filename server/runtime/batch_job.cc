#include "server/runtime/batch_job.h"

#include <utility>

#include "server/runtime/batch_runner.h"

namespace wayline::server {
namespace {

// Open groups beyond one for each worker, so that a group that waits holds up no other.
constexpr int kSpareOpenGroups = 3;

std::size_t QueriesIn(const Batch& batch) {
  std::size_t queries = 0;
  for (const Group& group : batch.groups) queries += group.queries.size();
  return queries;
}

}  // namespace

BatchJob::BatchJob(Workshop& workshop, std::shared_ptr<Scheduler::Lane> lane, Batch batch,
                   std::shared_ptr<ReplySink> sink)
    : Job(std::move(lane)),
      workshop_(workshop),
      batch_(std::move(batch)),
      deadline_(batch_.timeout),
      turns_(workshop.seekers, batch_),
      groups_(batch_),
      replies_(std::move(sink), QueriesIn(batch_)) {}

bool BatchJob::Start() {
  workshop_.queued_queries += QueriesIn(batch_);
  const bool some_wait = turns_.JoinLines([job = shared_from_this()](Scheduler::Task task) {
    job->workshop_.scheduler.Add(job, {&task, 1});
  });
  for (int i = 0; i < workshop_.scheduler.permits() + kSpareOpenGroups; ++i) OpenNextGroup();
  return some_wait;
}

void BatchJob::Cancel(const absl::Status& reason) {
  if (!deadline_.Cancel(reason)) return;
  turns_.LeaveLines();
  workshop_.scheduler.Reconsider();
}

void BatchJob::OpenNextGroup() {
  const std::optional<std::uint32_t> group = groups_.Next();
  if (!group) return;
  const Scheduler::Task pin = {*group, 0, 0};
  workshop_.scheduler.Add(shared_from_this(), {&pin, 1});
}

void BatchJob::Run(Scheduler::Task task, Scheduler::Worker& worker) {
  if (task.begin == task.end) {
    Pin(task.group, worker);
  } else {
    BatchRunner(workshop_, *this, groups_.pinned(task.group), task, worker).Run();
  }
}

void BatchJob::Pin(std::uint32_t group, Scheduler::Worker& worker) {
  GroupPinner::Pinned pinned = workshop_.pinner.TryPin(batch_.groups[group], deadline_);
  if (!pinned) {
    replies_.Flush();
    pinned = workshop_.pinner.WaitAndPin(batch_.groups[group], deadline_, worker);
  }
  if (pinned->has_shared_work()) {
    BatchRunner(workshop_, *this, *pinned, {group, 0, 0}, worker).DoSharedWork(*pinned);
  }
  groups_.Hold(group, std::move(pinned));
  workshop_.scheduler.Add(shared_from_this(), turns_.Open(group), /*to_front=*/true);
}

void BatchJob::Requeue(Scheduler::Task task) {
  workshop_.scheduler.Add(shared_from_this(), {&task, 1}, /*to_front=*/true);
}

void BatchJob::Deliver(std::uint32_t group, std::string& encoded, std::size_t replies) {
  workshop_.queued_queries -= replies;
  replies_.Add(encoded, replies);
  if (groups_.CountAnswered(group, replies)) OpenNextGroup();
}

}  // namespace wayline::server
