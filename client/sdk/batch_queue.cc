#include "client/sdk/batch_queue.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "wayline/results.h"

namespace wayline::internal {
namespace {

bool IsAscii(const std::string& text) { return std::ranges::all_of(text, absl::ascii_isascii); }

bool IsAscii(const v1::Query& query) {
  return IsAscii(query.seeker()) &&
         std::ranges::all_of(query.validate().links(),
                             [](const auto& link) { return IsAscii(link.name()); });
}

bool IsAscii(const v1::Group& group) {
  return IsAscii(group.map()) && IsAscii(group.algorithm()) &&
         std::all_of(
             group.params().begin(), group.params().end(),
             [](const auto& pair) { return IsAscii(pair.first) && IsAscii(pair.second); }) &&
         std::ranges::all_of(group.profile().costs(),
                             [](const auto& cost) { return IsAscii(cost.terrain().symbol()); }) &&
         std::ranges::all_of(group.profile().without_link_kinds(),
                             [](const auto& kind) { return IsAscii(kind); }) &&
         std::ranges::all_of(group.queries(), [](const auto& query) { return IsAscii(query); });
}

// A message that the server cannot read would end the stream, and other batches with it.
absl::Status CheckReadable(const v1::StreamBatchesRequest& request, std::size_t max_bytes) {
  if (const std::size_t bytes = request.ByteSizeLong(); bytes > max_bytes) {
    return absl::InvalidArgumentError(absl::StrCat(
        "this batch takes ", bytes, " bytes, past the limit of ", max_bytes, "; split it"));
  }
  const bool ascii = std::ranges::all_of(request.batch().groups(),
                                         [](const v1::Group& group) { return IsAscii(group); });
  if (!ascii && !v1::StreamBatchesRequest().ParseFromString(request.SerializeAsString())) {
    return absl::InvalidArgumentError("a name, symbol or seeker id in this batch is not UTF-8");
  }
  return absl::OkStatus();
}

}  // namespace

void BatchQueue::Add(std::shared_ptr<BatchState> batch, Clock::time_point now) {
  batch->Prepare();
  const absl::Status readable = CheckReadable(batch->Request(now), options_.max_batch_bytes);
  if (batch->answered() || !readable.ok()) return batch->Finish(ToError(readable));
  const std::uint64_t id = batch->id();
  deadlines_.emplace(batch->deadline() + kGrace, id);
  unsent_.insert(id);
  batches_.emplace(id, std::move(batch));
}

void BatchQueue::Cancel(std::uint64_t id) {
  if (batches_.contains(id)) Abandon(id, absl::CancelledError("the batch was cancelled"));
}

void BatchQueue::FailAll(const absl::Status& status) {
  while (!empty()) Abandon(batches_.begin()->first, status);
}

const v1::StreamBatchesRequest* BatchQueue::NextRequest(Clock::time_point now) {
  if (!to_cancel_.empty()) {
    cancellation_.set_cancel_batch_id(to_cancel_.back());
    to_cancel_.pop_back();
    return &cancellation_;
  }
  while (!unsent_.empty() && in_flight_.size() < options_.max_batches_in_flight) {
    const std::uint64_t id = *unsent_.begin();
    BatchState& batch = *batches_.at(id);
    if (now < batch.deadline()) {
      in_flight_.insert(unsent_.extract(id));
      return &batch.Request(now);
    }
    Finish(id, ToError(absl::DeadlineExceededError("the batch timed out before it could be sent")));
  }
  return nullptr;
}

void BatchQueue::OnResponse(v1::StreamBatchesResponse& response) {
  loss_ = absl::OkStatus();
  const std::uint64_t id = response.batch_id();
  const bool last = response.done() || response.has_error();
  if (last) in_flight_.erase(id);
  const auto found = batches_.find(id);
  if (found == batches_.end()) return;
  BatchState& batch = *found->second;
  for (v1::Result& result : *response.mutable_results()) batch.Record(result);
  if (batch.answered() || response.has_error()) {
    Finish(id, response.error());
  } else if (last) {
    Finish(id, ToError(absl::InternalError("the server ended the batch without this result")));
  }
}

void BatchQueue::OnStreamEnd(const absl::Status& status, Clock::time_point now) {
  const bool lost = IsConnectionLoss(status);
  loss_ = lost ? status : absl::OkStatus();
  const std::set<std::uint64_t> sent = std::exchange(in_flight_, {});
  to_cancel_.clear();
  std::vector<std::uint64_t> over;
  for (const auto& [id, batch] : batches_) {
    if (lost && sent.contains(id)) batch->PrepareResend(status);
    if (!batch->stranded_since) batch->stranded_since = now;
    if (!lost || batch->answered() || now - *batch->stranded_since >= options_.connect_timeout) {
      over.push_back(id);
    } else {
      unsent_.insert(id);
    }
  }
  for (const std::uint64_t id : over) Finish(id, ToError(status));
}

Clock::time_point BatchQueue::Expire(Clock::time_point now) {
  while (!deadlines_.empty()) {
    const auto [deadline, id] = *deadlines_.begin();
    if (now < deadline) return deadline;
    if (!loss_.ok() && unsent_.contains(id)) {
      Abandon(id, loss_);
    } else {
      Abandon(id, absl::DeadlineExceededError(absl::StrCat("no answer from ", options_.address,
                                                           " within the batch's timeout")));
    }
  }
  return Clock::time_point::max();
}

void BatchQueue::Finish(std::uint64_t id, const v1::Error& error) {
  const std::shared_ptr<BatchState> batch = std::move(batches_.extract(id).mapped());
  deadlines_.erase({batch->deadline() + kGrace, id});
  unsent_.erase(id);
  batch->Finish(error);
}

void BatchQueue::Abandon(std::uint64_t id, const absl::Status& status) {
  if (in_flight_.contains(id)) to_cancel_.push_back(id);
  Finish(id, ToError(status));
}

}  // namespace wayline::internal
