#include "client/sdk/batch_state.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "wayline/results.h"

namespace wayline {
namespace internal {

BatchState::BatchState(v1::Batch batch, Clock::time_point deadline, Hooks hooks)
    : deadline_(deadline), hooks_(std::move(hooks)) {
  *request_.mutable_batch() = std::move(batch);
}

std::size_t BatchState::CountQueries(const v1::Batch& batch) {
  std::size_t count = 0;
  for (const v1::Group& group : batch.groups()) count += group.queries_size();
  return count;
}

void BatchState::Prepare() {
  unanswered_ = CountQueries(request_.batch());
  collected_.resize(unanswered_);
  slots_.reserve(unanswered_);
  for (v1::Group& group : *request_.mutable_batch()->mutable_groups()) {
    for (v1::Query& query : *group.mutable_queries()) {
      slots_.push_back({.caller_id = query.id()});
      query.set_id(slots_.size() - 1);
    }
  }
}

const v1::StreamBatchesRequest& BatchState::Request(Clock::time_point now) {
  const std::int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - now).count();
  request_.mutable_batch()->set_timeout_ms(
      std::clamp<std::int64_t>(left, 1, std::numeric_limits<std::uint32_t>::max()));
  return request_;
}

void BatchState::Record(v1::Result& piece) {
  const std::uint64_t index = piece.id();
  if (index >= slots_.size() || slots_[index].answered) return;
  stranded_since.reset();
  v1::Result& result = collected_[index];
  const bool continued = piece.continued();
  if (result.continued()) {
    result.MergeFrom(piece);
  } else {
    result.Swap(&piece);
  }
  result.set_continued(continued);
  if (!continued) Settle(index);
}

void BatchState::PrepareResend(const absl::Status& loss) {
  const v1::Error unsafe = ToError(absl::UnavailableError(
      std::string{loss.message()} + "; not sent again, as its seeker may already have had it"));
  auto& groups = *request_.mutable_batch()->mutable_groups();
  for (v1::Group& group : groups) {
    auto& queries = *group.mutable_queries();
    for (const v1::Query& query : queries) {
      if (slots_[query.id()].answered) continue;
      collected_[query.id()].Clear();  // The first pieces of a split result.
      if (!query.seeker().empty() && !group.read_only()) Fail(query.id(), unsafe);
    }
    const auto settled = [&](const v1::Query& query) { return slots_[query.id()].answered; };
    queries.erase(std::remove_if(queries.begin(), queries.end(), settled), queries.end());
  }
  const auto empty = [](const v1::Group& group) { return group.queries().empty(); };
  groups.erase(std::remove_if(groups.begin(), groups.end(), empty), groups.end());
}

void BatchState::Finish(const v1::Error& error) {
  for (std::size_t index = 0; unanswered_ > 0; ++index) {
    if (!slots_[index].answered) Fail(index, error);
  }
  if (hooks_.release) hooks_.release();
  if (hooks_.on_done) std::exchange(hooks_.on_done, nullptr)(std::exchange(collected_, {}));
  {
    const std::lock_guard lock(mutex_);
    results_ = std::move(collected_);
    ready_ = true;
  }
  became_ready_.notify_all();
  request_.clear_batch();  // Freed here, and not on the game's thread.
}

void BatchState::Settle(std::size_t index) {
  collected_[index].set_id(slots_[index].caller_id);
  slots_[index].answered = true;
  --unanswered_;
}

void BatchState::Fail(std::size_t index, const v1::Error& error) {
  collected_[index].Clear();
  *collected_[index].mutable_error() = error;
  Settle(index);
}

bool BatchState::WaitFor(std::chrono::nanoseconds timeout) {
  constexpr std::chrono::nanoseconds kLongest = std::chrono::years(100);  // More would overflow.
  std::unique_lock lock(mutex_);
  if (timeout.count() <= 0) return ready_;
  return became_ready_.wait_for(lock, std::min(timeout, kLongest), [&] { return ready_; });
}

Results BatchState::Take() {
  std::unique_lock lock(mutex_);
  became_ready_.wait(lock, [&] { return ready_; });
  return std::exchange(results_, {});
}

void BatchState::Cancel() {
  if (!WaitFor({}) && hooks_.cancel) hooks_.cancel();
}

}  // namespace internal

bool PendingBatch::Ready() const { return WaitFor({}); }

bool PendingBatch::WaitFor(std::chrono::nanoseconds timeout) const {
  return !state_ || state_->WaitFor(timeout);
}

Results PendingBatch::Take() { return state_ ? state_->Take() : Results(); }

void PendingBatch::Cancel() {
  if (state_) state_->Cancel();
}

}  // namespace wayline
