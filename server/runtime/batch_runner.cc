#include "server/runtime/batch_runner.h"

#include <fmt/core.h>

#include <utility>

#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

constexpr std::size_t kKeepBufferBytes = 1 << 20;

// About what an answer takes as a message and then as bytes, if that can be much.
struct BytesToEncode {
  static constexpr std::size_t kCopies = 3;  // The bytes grow by doubling.

  std::size_t operator()(const SearchResult* path) const {
    return kCopies * (path->path.size() * sizeof(Cell) + path->trace.size() * sizeof(TraceEntry));
  }
  std::size_t operator()(const AreaAnswer& area) const {
    return kCopies * BytesOf(area.cells, area.costs);
  }
  std::size_t operator()(const MatrixAnswer& matrix) const {
    return kCopies * BytesOf(matrix.costs);
  }
  std::size_t operator()(const MeshPath* path) const {
    return kCopies * path->points.size() * sizeof(Point3);
  }
  std::size_t operator()(const PlanAnswer& plan) const {
    return kCopies * (plan.sum_of_ticks + plan.paths.size()) * sizeof(Place);
  }
  std::size_t operator()(const auto& /*small or reserved by its query*/) const { return 0; }
};

bool RanOutOfMemory(const AnyAnswer& answer) {
  const auto* error = std::get_if<absl::Status>(&answer);
  return error != nullptr && *error == OutOfMemory();
}

}  // namespace

BatchRunner::BatchRunner(Workshop& workshop, BatchJob& job, const PinnedGroup& pinned,
                         Scheduler::Task task, Scheduler::Worker& worker)
    : workshop_(workshop),
      job_(job),
      group_(job.batch().groups[task.group]),
      pinned_(pinned),
      rest_(task),
      worker_(worker),
      memory_(worker.workspace()) {}

BatchRunner::Buffers& BatchRunner::ThisWorkersBuffers() {
  thread_local Buffers buffers;
  return buffers;
}

void BatchRunner::Run() {
  while (rest_.begin < rest_.end) {
    started_ = Clock::now();
    const std::uint32_t position = rest_.begin++;
    const Query& query = group_.queries[position];
    if (rest_.begin < rest_.end) pinned_.Prefetch(group_.queries[rest_.begin]);
    const bool has_turn = job_.turns().HasTurn(rest_.group, position);
    Reply reply = {.group = rest_.group,
                   .query = position,
                   .id = query.id,
                   .snapshot = pinned_.snapshot(),
                   .answer = has_turn ? AskAsSeeker(query) : Ask(query, nullptr)};
    const Clock::time_point now = Clock::now();
    reply.queue_time = started_ - job_.deadline().arrival();
    reply.compute_time = now - started_;
    Encode(reply);
    memory_.EndQuery();
    if (worker_.QuantumOver(now) || buffers_.encoded.size() > kKeepBufferBytes) break;
  }
  HandBack();
  const auto& [on_grid, on_mesh] = buffers_.paths;
  if (BytesOf(on_grid.path, on_grid.trace, on_mesh.points) > kKeepBufferBytes) buffers_.paths = {};
}

void BatchRunner::DoSharedWork(PinnedGroup& pinned) {
  started_ = Clock::now();
  SearchContext context = {worker_.workspace(), Budget(0, this)};
  const absl::Status status = UnlessOutOfMemory([&] {
    pinned.DoSharedWork(context);
    return absl::OkStatus();
  });
  if (!status.ok()) worker_.workspace() = {};  // It may be half changed.
  memory_.EndQuery();
}

AnyAnswer BatchRunner::AskAsSeeker(const Query& query) {
  SeekerTable& seekers = workshop_.seekers;
  const SeekerKey key = {group_.map, query.seeker};
  if (!pinned_.status().ok() || job_.Overdue(started_)) {
    seekers.EndTurn(key, nullptr);
    return Ask(query, nullptr);
  }
  const std::uint64_t uid = pinned_.snapshot() != nullptr ? pinned_.snapshot()->uid : 0;
  if (group_.read_only) {
    absl::StatusOr<SeekerMemory> copy =
        UnlessOutOfMemory([&]() -> absl::StatusOr<SeekerMemory> { return seekers.Copy(key, uid); });
    seekers.EndTurn(key, nullptr);
    return copy.ok() ? Ask(query, &*copy) : copy.status();
  }
  const std::shared_ptr<SeekerTable::State> state = seekers.Use(key, uid, started_);
  std::unique_lock in_use(state->in_use);
  AnyAnswer answer = Ask(query, &state->memory);
  if (RanOutOfMemory(answer)) state->memory = {};  // It may be half changed.
  in_use.unlock();
  seekers.EndTurn(key, state.get());
  return answer;
}

AnyAnswer BatchRunner::Ask(const Query& query, SeekerMemory* seeker) {
  if (!pinned_.status().ok()) return pinned_.status();
  if (job_.Overdue(started_)) return job_.deadline().Check(started_);
  SearchContext context = {worker_.workspace(), Budget(group_.options.max_expansions, this), seeker,
                           pinned_.indexes()};
  AnyAnswer answer = UnlessOutOfMemory([&] {
    return group_.colony.empty() ? pinned_.Ask(query, context, buffers_.paths)
                                 : AskInColony(query, context);
  });
  if (RanOutOfMemory(answer)) {
    worker_.workspace() = {};  // Likewise.
  } else if (context.budget.polled()) {
    if (absl::Status room = Reserve(std::visit(BytesToEncode(), answer)); !room.ok()) answer = room;
  }
  return answer;
}

AnyAnswer BatchRunner::AskInColony(const Query& query, SearchContext& context) {
  if (pinned_.snapshot() == nullptr) return pinned_.Ask(query, context, buffers_.paths);
  SeekerTable& seekers = workshop_.seekers;
  const SeekerKey key = {group_.map, group_.colony};
  const std::uint64_t uid = pinned_.snapshot()->uid;
  const std::shared_ptr<Colony> colony =
      group_.read_only ? seekers.FindColony(key, uid) : seekers.UseColony(key, uid, started_);
  context.colony = {colony.get(), group_.read_only ? nullptr : colony.get()};
  AnyAnswer answer = pinned_.Ask(query, context, buffers_.paths);
  if (!group_.read_only) seekers.Recount(key, *colony);
  return answer;
}

void BatchRunner::Encode(Reply& reply) {
  const std::size_t earlier_bytes = buffers_.encoded.size();
  absl::Status status = UnlessOutOfMemory([&] {
    job_.sink().Encode(reply, buffers_.encoded);
    return absl::OkStatus();
  });
  if (!status.ok()) {
    buffers_.encoded.resize(earlier_bytes);
    reply.answer = std::move(status);
    job_.sink().Encode(reply, buffers_.encoded);
  }
  tally_.Add(reply);
  ++replies_;
}

absl::Status BatchRunner::Poll() {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  if (absl::Status room = Claim(memory_.NeededForScratch()); !room.ok()) return room;
  Clock::time_point now = Clock::now();
  const Clock::duration search_time = now - started_;
  if (search_time >= workshop_.max_search_time) {
    return absl::DeadlineExceededError(
        fmt::format("the search passed its limit of {} ms (--max-search-ms)",
                    workshop_.max_search_time.count()));
  }
  if (worker_.QuantumOver(now)) {
    HandBack();
    job_.Rest();
    if (!worker_.GiveWay(search_time)) {
      return absl::ResourceExhaustedError("the server has too many slow searches under way");
    }
    now = Clock::now();
    started_ = now - search_time;
  }
  return job_.deadline().Check(now);
}

absl::Status BatchRunner::Reserve(std::size_t bytes) {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  return Claim(memory_.NeededToAllocate(bytes));
}

absl::Status BatchRunner::Claim(std::size_t bytes) {
  MemoryClaim& claim = memory_.claim();
  if (bytes == 0 || claim.TryGrow(bytes)) return absl::OkStatus();
  HandBack();
  job_.Rest();
  const Clock::time_point began = Clock::now();
  const auto refusal = [&] { return MemoryBudget::Refusal("the query", claim.bytes() + bytes); };
  const auto still_wanted = [&] {
    const Clock::time_point now = Clock::now();
    return now - began < workshop_.max_search_time ? job_.deadline().Check(now) : refusal();
  };
  absl::Status status;
  if (!workshop_.awaiting_memory.Wait(worker_, [&] { status = claim.Grow(bytes, still_wanted); })) {
    return refusal();
  }
  started_ += Clock::now() - began;
  return status;
}

void BatchRunner::HandBack() {
  if (rest_.begin < rest_.end) {
    job_.Requeue(rest_);
    rest_.end = rest_.begin;
  }
  if (replies_ == 0) return;
  workshop_.metrics.Record(std::exchange(tally_, {}));
  job_.Deliver(rest_.group, buffers_.encoded, std::exchange(replies_, 0));
}

}  // namespace wayline::server
