#include "server/runtime/batch_runner.h"

#include <fmt/core.h>

#include <utility>

namespace wayline::server {
namespace {

constexpr std::size_t kKeepBufferBytes = 1 << 20;

}  // namespace

BatchJob::Runner::Runner(BatchJob& job, Scheduler::Task task, Scheduler::Worker& worker)
    : job_(job),
      rest_(task),
      worker_(worker),
      group_(job.batch_.groups[task.group]),
      pinned_(*job.groups_[task.group].pinned),
      buffers_(worker.workspace().Get<Buffers>()) {}

void BatchJob::Runner::Run() {
  while (rest_.begin < rest_.end) {
    started_ = Clock::now();
    const std::size_t position = rest_.begin++;
    const Query& query = group_.queries[position];
    if (rest_.begin < rest_.end) pinned_.Prefetch(group_.queries[rest_.begin]);
    const bool has_turn =
        !query.seeker.empty() && job_.groups_[rest_.group].turns[position] != Turn::kGivenUp;
    Reply reply = {.group = rest_.group,
                   .query = position,
                   .id = query.id,
                   .snapshot = pinned_.snapshot(),
                   .answer = has_turn ? AskAsSeeker(query) : Ask(query, nullptr)};
    const Clock::time_point now = Clock::now();
    reply.queue_time = started_ - job_.arrival_;
    reply.compute_time = now - started_;
    tally_.Add(reply);
    job_.sink_->Encode(reply, buffers_.encoded);
    claim_.Release();
    ++replies_;
    if (worker_.QuantumOver(now)) break;
  }
  const bool oversized = buffers_.encoded.capacity() > kKeepBufferBytes;
  HandBack(/*send_now=*/false);
  if (oversized) {
    buffers_.path = SearchResult();
    buffers_.encoded.shrink_to_fit();
  }
}

AnyAnswer BatchJob::Runner::AskAsSeeker(const Query& query) {
  SeekerTable& seekers = job_.engine_.seekers_;
  const SeekerKey key = {group_.map, query.seeker};
  if (!pinned_.status().ok() || job_.Overdue(started_)) {
    seekers.EndTurn(key, nullptr);
    return Ask(query, nullptr);
  }
  const std::uint64_t uid = pinned_.snapshot() != nullptr ? pinned_.snapshot()->uid : 0;
  if (group_.read_only) {
    SeekerMemory copy = seekers.Copy(key, uid);
    seekers.EndTurn(key, nullptr);
    return Ask(query, &copy);
  }
  const std::shared_ptr<SeekerTable::State> state = seekers.Use(key, uid, started_);
  std::unique_lock in_use(state->in_use);
  AnyAnswer answer = Ask(query, &state->memory);
  in_use.unlock();
  seekers.EndTurn(key, state.get());
  return answer;
}

AnyAnswer BatchJob::Runner::Ask(const Query& query, SeekerMemory* seeker) {
  if (!pinned_.status().ok()) return pinned_.status();
  if (job_.Overdue(started_)) return job_.OverdueError();
  SearchContext context = {worker_.workspace(), Budget(group_.options.max_expansions, this), seeker,
                           pinned_.indexes()};
  return pinned_.Ask(query, context, buffers_.path);
}

absl::Status BatchJob::Runner::Poll() {
  Clock::time_point now = Clock::now();
  const Clock::duration search_time = now - started_;
  const std::chrono::milliseconds limit = job_.engine_.options_.max_search_time;
  if (search_time >= limit) {
    return absl::DeadlineExceededError(
        fmt::format("the search passed its limit of {} ms (--max-search-ms)", limit.count()));
  }
  if (worker_.QuantumOver(now)) {
    HandBack(/*send_now=*/true);
    worker_.GiveWay(search_time);
    now = Clock::now();
    started_ = now - search_time;
  }
  return job_.Overdue(now) ? job_.OverdueError() : absl::OkStatus();
}

absl::Status BatchJob::Runner::Reserve(std::size_t bytes) {
  if (claim_.TryGrow(bytes)) return absl::OkStatus();
  HandBack(/*send_now=*/true);
  const Clock::time_point began = Clock::now();
  absl::Status status;
  worker_.WithoutPermit([&] {
    status = claim_.Grow(
        bytes, [&] { return job_.Overdue(Clock::now()) ? job_.OverdueError() : absl::OkStatus(); });
  });
  started_ += Clock::now() - began;
  return status;
}

void BatchJob::Runner::HandBack(bool send_now) {
  if (rest_.begin < rest_.end) {
    job_.engine_.scheduler_.Add(job_.shared_from_this(), {&rest_, 1}, /*to_front=*/true);
    rest_.end = rest_.begin;
  }
  if (replies_ > 0) job_.engine_.metrics_.Record(std::exchange(tally_, {}));
  job_.Deliver(rest_.group, buffers_.encoded, std::exchange(replies_, 0), send_now);
  buffers_.encoded.clear();
}

}  // namespace wayline::server
