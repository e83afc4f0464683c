#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "client/sdk/batch_state.h"
#include "wayline/options.h"

namespace wayline::internal {

// The unfinished batches of one routing key: what to send next, what to send again and when to
// give up. It does no I/O and reads no clock. Not thread-safe.
class BatchQueue {
 public:
  // How long past a sent batch's timeout the server's own verdict is waited for.
  static constexpr std::chrono::milliseconds kGrace{500};

  // `options` must outlive the queue.
  explicit BatchQueue(const ClientOptions& options) : options_(options) {}

  bool empty() const { return batches_.empty(); }

  // Batches are sent in the order of their ids.
  void Add(std::shared_ptr<BatchState> batch, Clock::time_point now);
  void Cancel(std::uint64_t id);
  void FailAll(const absl::Status& status);

  // The next message for the stream, or null. It counts as sent, and is valid until the next call.
  const v1::StreamBatchesRequest* NextRequest(Clock::time_point now);
  void OnResponse(v1::StreamBatchesResponse& response);
  // The stream ended or never opened. Batches wait for the next one if `status` is a lost
  // connection, and fail with it otherwise.
  void OnStreamEnd(const absl::Status& status, Clock::time_point now);

  // Fails the batches whose time is up, and says when to call again.
  Clock::time_point Expire(Clock::time_point now);

 private:
  void Finish(std::uint64_t id, const v1::Error& error);
  // Finishes a batch that the server may still be working on.
  void Abandon(std::uint64_t id, const absl::Status& status);

  const ClientOptions& options_;
  std::map<std::uint64_t, std::shared_ptr<BatchState>> batches_;
  std::set<std::pair<Clock::time_point, std::uint64_t>> deadlines_;
  std::set<std::uint64_t> unsent_;
  // Sent and not yet done by the server's account, so abandoned batches too.
  std::set<std::uint64_t> in_flight_;
  std::vector<std::uint64_t> to_cancel_;
  v1::StreamBatchesRequest cancellation_;
  // Why the last stream ended, until another one answers.
  absl::Status loss_;
};

}  // namespace wayline::internal
