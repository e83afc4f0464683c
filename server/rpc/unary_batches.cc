#include "server/rpc/unary_batches.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/rpc/call.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

class WaitingSink : public ReplySink {
 public:
  explicit WaitingSink(absl::FunctionRef<void(Reply&)> on_reply) : on_reply_(on_reply) {}

  void Encode(Reply& reply, std::string& /*bytes*/) override { on_reply_(reply); }
  void Send(std::string /*bytes*/, bool last) override {
    const std::lock_guard lock(mutex_);
    finished_ = last;
    changed_.notify_one();
  }

  bool AwaitLast(std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, longest, [&] { return finished_; });
  }

 private:
  absl::FunctionRef<void(Reply&)> on_reply_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool finished_ = false;
};

}  // namespace

void UnaryBatches::Run(Call& call, Batch batch, absl::FunctionRef<void(Reply&)> on_reply) {
  // The workers use `on_reply`, so nothing may unwind from here until they are done.
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  std::unique_lock lock(mutex_);
  const auto shared = lanes_.try_emplace(call.peer()).first;
  ++shared->second.calls;
  lock.unlock();
  const absl::Cleanup leave = [&] {
    lock.lock();
    if (--shared->second.calls == 0) lanes_.erase(shared);
  };

  const auto sink = std::make_shared<WaitingSink>(on_reply);
  const BatchHandle handle = engine_.Submit(shared->second.lane, std::move(batch), sink);
  // Ever less often, since hundreds of slow calls may be looking.
  for (std::chrono::milliseconds pause(20); !sink->AwaitLast(pause);
       pause = std::min(pause + pause / 4, std::chrono::milliseconds(400))) {
    if (call.cancelled()) handle.Cancel(absl::CancelledError("the call was cancelled"));
  }
}

}  // namespace wayline::server
