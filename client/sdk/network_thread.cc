#include "client/sdk/network_thread.h"

#include <grpcpp/alarm.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/sdk/batch_queue.h"
#include "client/sdk/grpc_stream.h"
#include "wayline/results.h"

namespace wayline::internal {
namespace {

// An unused stream is closed, so that a finished match's key holds nothing at either end.
constexpr std::chrono::seconds kIdleStreamLifetime(20);

}  // namespace

// Carries one routing key's batches, over one RPC after another.
class RouteStream {
 public:
  enum class Operation { kStart, kWrite, kRead, kFinish };
  struct Tag {
    RouteStream* stream;
    Operation operation;
  };

  RouteStream(const Channel& channel, std::string route, grpc::CompletionQueue& completions)
      : channel_(channel),
        route_(std::move(route)),
        completions_(completions),
        batches_(channel.options()) {}

  BatchQueue& batches() { return batches_; }
  bool unused() const { return !rpc_ && batches_.empty(); }

  // Does what is due, and says when to call again if nothing completes before.
  Clock::time_point Advance(Clock::time_point now) {
    if (!rpc_ && !batches_.empty() && now >= reopen_at_) Open();
    const Clock::time_point next_deadline = batches_.Expire(now);
    if (rpc_ && rpc_->started && !rpc_->closing && !rpc_->writing) WriteNext(now);
    if (!batches_.empty()) {
      last_used_ = now;
      return rpc_ ? next_deadline : std::min(next_deadline, reopen_at_);
    }
    if (now < last_used_ + kIdleStreamLifetime) return last_used_ + kIdleStreamLifetime;
    Close();
    return now + kIdleStreamLifetime;
  }

  void OnCompletion(Operation operation, bool ok, Clock::time_point now) {
    switch (operation) {
      case Operation::kStart:
        rpc_->started = ok;
        ReadOrFinish(ok);
        break;
      case Operation::kWrite:
        rpc_->writing = false;
        rpc_->closing |= !ok;
        break;
      case Operation::kRead:
        ReadOrFinish(ok && TakeResponse());
        break;
      case Operation::kFinish:
        rpc_->finished = true;
        break;
    }
    if (rpc_->finished && !rpc_->writing) OnEnd(now);
  }

  void Close() {
    if (!rpc_) return;
    rpc_->closing = true;
    rpc_->context.TryCancel();
  }

 private:
  struct Rpc {
    grpc::ClientContext context;
    std::unique_ptr<GrpcStream> stream;
    grpc::ByteBuffer incoming;
    v1::StreamBatchesResponse response;
    grpc::Status status;
    bool started = false;
    bool writing = false;
    bool closing = false;
    bool finished = false;
    bool unreadable = false;
  };

  void Open() {
    rpc_ = std::make_unique<Rpc>();
    rpc_->stream =
        PrepareStream(channel_, route_, "PathService/StreamBatches", rpc_->context, completions_);
    rpc_->stream->StartCall(&start_tag_);
  }

  void WriteNext(Clock::time_point now) {
    if (const v1::StreamBatchesRequest* request = batches_.NextRequest(now)) {
      rpc_->writing = true;
      rpc_->stream->Write(ToBytes(*request), &write_tag_);
    }
  }

  bool TakeResponse() {
    rpc_->unreadable = !TakeMessage(rpc_->incoming, rpc_->response);
    if (rpc_->unreadable) {
      Close();
      return false;
    }
    backoff_.Reset();
    batches_.OnResponse(rpc_->response);
    return true;
  }

  void ReadOrFinish(bool open) {
    if (open) return rpc_->stream->Read(&rpc_->incoming, &read_tag_);
    rpc_->closing = true;
    rpc_->stream->Finish(&rpc_->status, &finish_tag_);
  }

  void OnEnd(Clock::time_point now) {
    rpc_->status = rpc_->unreadable ? UnreadableResponse() : EndOfLastingStream(rpc_->status);
    if (rpc_->status.ok()) rpc_->status = {grpc::UNAVAILABLE, "it closed the stream"};
    const absl::Status status = channel_.Explain(rpc_->status, rpc_->started);
    rpc_.reset();
    reopen_at_ = now + backoff_.Next();
    batches_.OnStreamEnd(status, now);
  }

  const Channel& channel_;
  const std::string route_;
  grpc::CompletionQueue& completions_;
  BatchQueue batches_;
  std::unique_ptr<Rpc> rpc_;
  Backoff backoff_;
  Clock::time_point reopen_at_;
  Clock::time_point last_used_;
  Tag start_tag_{this, Operation::kStart};
  Tag write_tag_{this, Operation::kWrite};
  Tag read_tag_{this, Operation::kRead};
  Tag finish_tag_{this, Operation::kFinish};
};

class NetworkThread::Loop {
 public:
  // A new batch, or with none the cancellation of batch `id`.
  struct Letter {
    std::string route;
    std::uint64_t id = 0;
    std::shared_ptr<BatchState> batch;
  };

  explicit Loop(Channel channel) : channel_(std::move(channel)) {}

  const ClientOptions& options() const { return channel_.options(); }

  void Post(Letter letter) {
    const std::lock_guard lock(mutex_);
    if (stop_requested_) return;
    inbox_.push_back(std::move(letter));
    Ring();
  }

  void RequestStop() {
    const std::lock_guard lock(mutex_);
    stop_requested_ = true;
    Ring();
  }

  void Run() {
    void* tag = nullptr;
    bool ok = false;
    while (!stopping_ || !streams_.empty()) {
      const auto event = completions_.AsyncNext(&tag, &ok, ToGrpcTime(next_sweep_));
      const Clock::time_point now = Clock::now();
      if (event == grpc::CompletionQueue::GOT_EVENT && tag == &bell_) {
        ReadInbox(now);
      } else if (event == grpc::CompletionQueue::GOT_EVENT) {
        const auto [stream, operation] = *static_cast<RouteStream::Tag*>(tag);
        stream->OnCompletion(operation, ok, now);
        Advance(*stream, now);
      }
      if (stopping_ || now >= next_sweep_) Sweep(now);
    }
    completions_.Shutdown();
    while (completions_.Next(&tag, &ok)) {
    }
  }

  std::atomic<std::uint64_t> last_batch_id = 0;
  std::atomic<std::size_t> pending_queries = 0;

 private:
  // Wakes the loop. Needs `mutex_`.
  void Ring() {
    if (!std::exchange(ringing_, true)) {
      bell_.Set(&completions_, gpr_inf_past(GPR_CLOCK_MONOTONIC), &bell_);
    }
  }

  void ReadInbox(Clock::time_point now) {
    std::vector<Letter> letters;
    {
      const std::lock_guard lock(mutex_);
      letters.swap(inbox_);
      ringing_ = false;
      stopping_ = stop_requested_;
    }
    for (Letter& letter : letters) {
      RouteStream& stream =
          streams_.try_emplace(letter.route, channel_, letter.route, completions_).first->second;
      if (letter.batch) {
        stream.batches().Add(std::move(letter.batch), now);
      } else {
        stream.batches().Cancel(letter.id);
      }
      Advance(stream, now);
    }
    if (!stopping_) return;
    for (auto& [route, stream] : streams_) {
      stream.batches().FailAll(absl::CancelledError("the client was closed"));
      stream.Close();
    }
  }

  void Advance(RouteStream& stream, Clock::time_point now) {
    next_sweep_ = std::min(next_sweep_, stream.Advance(now));
  }

  void Sweep(Clock::time_point now) {
    next_sweep_ = Clock::time_point::max();
    for (auto& [route, stream] : streams_) Advance(stream, now);
    std::erase_if(streams_, [](const auto& entry) { return entry.second.unused(); });
  }

  const Channel channel_;
  grpc::CompletionQueue completions_;

  // The loop's own.
  std::map<std::string, RouteStream> streams_;
  Clock::time_point next_sweep_ = Clock::time_point::max();
  bool stopping_ = false;

  std::mutex mutex_;
  std::vector<Letter> inbox_;
  grpc::Alarm bell_;
  bool ringing_ = false;
  bool stop_requested_ = false;
};

NetworkThread::NetworkThread(const Channel& channel)
    : loop_(std::make_shared<Loop>(channel)), thread_([loop = loop_] { loop->Run(); }) {}

NetworkThread::~NetworkThread() {
  loop_->RequestStop();
  // A callback may hold the last copy of the client.
  if (thread_.get_id() == std::this_thread::get_id()) {
    thread_.detach();
  } else {
    thread_.join();
  }
}

PendingBatch NetworkThread::Submit(const std::string& route, v1::Batch batch,
                                   ResultsCallback on_done) {
  const ClientOptions& options = loop_->options();
  const std::chrono::milliseconds timeout(batch.timeout_ms());
  const Clock::time_point deadline =
      Clock::now() + (timeout.count() > 0 ? timeout : options.batch_timeout);
  const std::uint64_t id = ++loop_->last_batch_id;
  batch.set_id(id);
  // An empty batch takes room too, or nothing would bound the inbox.
  const std::size_t room = std::max<std::size_t>(BatchState::CountQueries(batch), 1);
  const bool fits = (loop_->pending_queries += room) <= options.max_pending_queries;

  BatchState::Hooks hooks{.on_done = std::move(on_done),
                          .cancel =
                              [weak = std::weak_ptr(loop_), route, id] {
                                if (const auto loop = weak.lock()) loop->Post({route, id, nullptr});
                              },
                          .release = [loop = loop_.get(), room] { loop->pending_queries -= room; }};
  auto state = std::make_shared<BatchState>(std::move(batch), deadline, std::move(hooks));
  if (fits) {
    loop_->Post({route, id, state});
  } else {
    state->Prepare();
    state->Finish(ToError(absl::ResourceExhaustedError(
        absl::StrCat("this batch would take the client past its limit of ",
                     options.max_pending_queries, " unanswered queries"))));
  }
  return PendingBatch(std::move(state));
}

}  // namespace wayline::internal
