#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "client/sdk/retry.h"
#include "wayline/pending_batch.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::internal {

// One batch from its submission to its results. On the wire a query's id is its position in the
// batch; the results bear the caller's ids again.
class BatchState {
 public:
  struct Hooks {
    ResultsCallback on_done;
    // Asks the network thread to cancel the batch.
    std::function<void()> cancel;
    // Runs just before the results are handed over.
    std::function<void()> release;
  };

  BatchState(v1::Batch batch, Clock::time_point deadline, Hooks hooks);

  static std::size_t CountQueries(const v1::Batch& batch);

  // For the one thread that drives the batch.

  std::uint64_t id() const { return request_.batch().id(); }
  Clock::time_point deadline() const { return deadline_; }
  bool answered() const { return unanswered_ == 0; }
  // Numbers the queries. Call it once, before the functions below.
  void Prepare();
  // The message to send now, with what is left of the timeout.
  const v1::StreamBatchesRequest& Request(Clock::time_point now);
  // Takes a result or a piece of one. Strays and repeats are dropped.
  void Record(v1::Result& piece);
  // After the stream broke with this batch sent: keeps in the request only what is unanswered and
  // safe to send again. A query that may have changed a seeker gets `loss` as its result.
  void PrepareResend(const absl::Status& loss);
  // Gives each unanswered query `error`, and hands the results over.
  void Finish(const v1::Error& error);

  // Since when the server has been away, if it has sent nothing for this batch since.
  std::optional<Clock::time_point> stranded_since;

  // For any thread, as in PendingBatch.

  bool WaitFor(std::chrono::nanoseconds timeout);
  Results Take();
  void Cancel();

 private:
  struct Slot {
    std::uint64_t caller_id = 0;
    bool answered = false;
  };

  void Settle(std::size_t index);
  void Fail(std::size_t index, const v1::Error& error);

  v1::StreamBatchesRequest request_;
  const Clock::time_point deadline_;
  Hooks hooks_;
  std::vector<Slot> slots_;
  Results collected_;
  std::size_t unanswered_ = 0;

  std::mutex mutex_;
  std::condition_variable became_ready_;
  bool ready_ = false;
  Results results_;
};

}  // namespace wayline::internal
