#include "server/rpc/batch_stream.h"

#include <array>
#include <condition_variable>
#include <deque>
#include <thread>

#include "server/rpc/batch_reader.h"
#include "server/rpc/call.h"
#include "server/rpc/convert.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/result_writer.h"
#include "server/rpc/unread_bytes.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// So that one client cannot fill the server's queue, it is not read past this share of it.
constexpr std::size_t kQueueShares = 16;
// How soon a thread that waits for batches to land notices that its call was cancelled.
constexpr auto kLookUpEvery = std::chrono::milliseconds(200);

// No message that only cancels a batch is longer.
constexpr std::size_t kLongestCancelBytes = 16;

using ParsedRequest = Parsed<v1::StreamBatchesRequest>;

// The call's own thread reads, and a second one writes, so a worker never waits for a client.
// A batch is in flight from when it is read until its last response is written.
class BatchStream : public std::enable_shared_from_this<BatchStream> {
 public:
  BatchStream(const Backend& backend, Call& call)
      : backend_(backend), call_(call), peer_(call.peer()) {}

  absl::Status Serve() {
    // Nothing may unwind from here while the writer or a batch is running.
    const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
    std::thread writer([this] {
      const OnFailedAllocation writing(OnFailedAllocation::kWait);
      backend_.gate.WhileWatchingForClose([this] { WakeWriter(); }, [this] { WriteResponses(); });
    });
    absl::Status status = ReadRequests();
    Await([&] { return flights_.empty(); });
    {
      const std::lock_guard lock(mutex_);
      finished_ = true;
    }
    to_write_.notify_one();
    writer.join();
    return status;
  }

 private:
  struct Flight {
    std::uint64_t batch_id = 0;
    std::size_t queries = 0;
    BatchHandle handle;
  };
  using FlightRef = std::shared_ptr<Flight>;

  struct Response {
    std::array<grpc::Slice, 2> parts;  // The other fields, and the results.
    FlightRef completes;               // Null unless this is its last.

    std::size_t size() const { return parts[0].size() + parts[1].size(); }
  };

  class Sink : public ReplySink {
   public:
    Sink(std::shared_ptr<BatchStream> stream, FlightRef flight,
         std::unique_ptr<ParsedRequest> request)
        : stream_(std::move(stream)),
          flight_(std::move(flight)),
          audience_(stream_->backend_.feed.audience()),
          request_(audience_ ? std::move(request) : nullptr) {}

    void Encode(Reply& reply, std::string& bytes) override {
      thread_local v1::Result result;
      ToProto(reply, result);
      if (audience_) {
        const v1::Group& group = (*request_)->batch().groups(reply.group);
        audience_->Offer(
            {group, group.queries(reply.query), result, stream_->peer_, reply.snapshot});
      }
      AppendResult(result, bytes);
    }

    void Send(std::string bytes, bool last) override {
      const OutgoingBytes results(std::move(bytes));
      SplitIntoMessages(results.view(), [&](std::string_view piece, bool last_piece) {
        stream_->Post(flight_, results.SliceOf(piece), last && last_piece, absl::OkStatus());
      });
    }

   private:
    const std::shared_ptr<BatchStream> stream_;
    const FlightRef flight_;
    const std::shared_ptr<const QueryFeed::Audience> audience_;
    const std::unique_ptr<ParsedRequest> request_;  // Kept only for an audience.
  };

  absl::Status ReadRequests() {
    for (grpc::ByteBuffer bytes; call_.AwaitBytes(bytes);) {
      if (backend_.gate.closed()) return ShuttingDown();
      if (absl::Status status = call_.Authorize(); !status.ok()) return status;
      // A batch waits as bytes, which are far smaller.
      if (bytes.Length() > kLongestCancelBytes) AwaitRoom(bytes.Length());
      auto request = std::make_unique<ParsedRequest>();
      absl::Status parsed = UnlessOutOfMemory([&] { return request->ParseFrom(bytes); });
      const v1::StreamBatchesRequest& message = **request;
      if (message.has_batch() && !request->malformed()) {
        AwaitRoom(0);
        Start(std::move(request), parsed);
      } else if (!parsed.ok()) {
        return parsed;
      } else if (!KnownAtTopLevel(message)) {
        return RefuseUnknownFields(message);
      } else if (message.has_cancel_batch_id()) {
        Cancel(message.cancel_batch_id());
      } else {
        return absl::InvalidArgumentError("a message has neither a batch nor a cancellation");
      }
    }
    return absl::OkStatus();
  }

  void AwaitRoom(std::size_t bytes_in_hand) {
    const MemoryCharge charge(MemoryUse::kWork, bytes_in_hand);
    Await([&] {
      return std::ssize(flights_) < backend_.max_batches_in_flight && !paused_ &&
             queries_in_flight_ <= backend_.engine.options().max_queued_queries / kQueueShares;
    });
  }

  // Waits until `done`, which is called under `mutex_`, and stops all work if the client goes.
  void Await(absl::FunctionRef<bool()> done) {
    std::unique_lock lock(mutex_);
    while (!done()) {
      lock.unlock();
      if (call_.cancelled()) Cancel(std::nullopt);
      lock.lock();
      landed_.wait_for(lock, kLookUpEvery, done);
    }
  }

  absl::StatusOr<Batch> Read(const v1::StreamBatchesRequest& message) const {
    if (!KnownAtTopLevel(message)) return RefuseUnknownFields(message);
    return UnlessOutOfMemory([&] { return ReadBatch(message.batch(), backend_.engine); });
  }

  // `parsed` is an error if the request was too large to read to its end.
  void Start(std::unique_ptr<ParsedRequest> request, const absl::Status& parsed) {
    const v1::Batch& asked = (*request)->batch();
    absl::StatusOr<Batch> batch = parsed.ok() ? Read(**request) : parsed;
    const auto flight = std::make_shared<Flight>(Flight{asked.id()});
    for (const v1::Group& group : asked.groups()) flight->queries += group.queries_size();
    {
      const std::lock_guard lock(mutex_);
      queries_in_flight_ += flight->queries;
      flights_.push_back(flight);
    }
    if (!batch.ok()) {
      Post(flight, {}, /*done=*/true, batch.status());
      return;
    }
    const auto sink = std::make_shared<Sink>(shared_from_this(), flight, std::move(request));
    BatchHandle handle = backend_.engine.Submit(lane_, *std::move(batch), sink);
    const std::lock_guard lock(mutex_);
    flight->handle = std::move(handle);
  }

  // Every batch, if no id is given.
  void Cancel(std::optional<std::uint64_t> batch_id) {
    std::vector<BatchHandle> handles;
    {
      const std::lock_guard lock(mutex_);
      for (const FlightRef& flight : flights_) {
        if (!batch_id || flight->batch_id == *batch_id) handles.push_back(flight->handle);
      }
    }
    for (const BatchHandle& handle : handles) {
      handle.Cancel(absl::CancelledError("the batch was cancelled"));
    }
  }

  void Post(const FlightRef& flight, grpc::Slice results, bool done, const absl::Status& refusal) {
    v1::StreamBatchesResponse other_fields;
    other_fields.set_batch_id(flight->batch_id);
    other_fields.set_done(done);
    if (!refusal.ok()) ToProto(refusal, *other_fields.mutable_error());
    Response response = {{grpc::Slice(other_fields.SerializeAsString()), std::move(results)}};
    if (done) response.completes = flight;
    {
      const std::lock_guard lock(mutex_);
      unread_.Add(response.size());
      responses_.push_back(std::move(response));
      PauseOrResume();
    }
    to_write_.notify_one();
  }

  // Needs `mutex_`.
  void PauseOrResume() {
    if (paused_ == unread_.too_many()) return;
    paused_ = !paused_;
    backend_.engine.scheduler().SetPaused(*lane_, paused_);
  }

  void WakeWriter() {
    const std::lock_guard lock(mutex_);
    to_write_.notify_one();
  }

  void WriteResponses() {
    bool client_gone = false;
    std::unique_lock lock(mutex_);
    for (;;) {
      const auto has_work = [&] { return finished_ || !responses_.empty(); };
      to_write_.wait(lock, [&] { return has_work() || backend_.gate.closed(); });
      if (!to_write_.wait_for(lock, kLookUpEvery, has_work)) {
        // The server is stopping, and nothing else can wake a reader whose client is idle.
        if (flights_.empty()) call_.Cancel();
        continue;
      }
      if (finished_) return;
      const Response response = std::move(responses_.front());
      responses_.pop_front();
      lock.unlock();
      client_gone = client_gone ||
                    !call_.Write(grpc::ByteBuffer(response.parts.data(), response.parts.size()));
      if (client_gone) Cancel(std::nullopt);
      lock.lock();
      unread_.Remove(response.size());
      PauseOrResume();
      if (response.completes) {
        queries_in_flight_ -= response.completes->queries;
        std::erase(flights_, response.completes);
      }
      landed_.notify_one();
    }
  }

  const Backend& backend_;
  Call& call_;
  const std::string peer_;
  const std::shared_ptr<Scheduler::Lane> lane_ = std::make_shared<Scheduler::Lane>();

  std::mutex mutex_;
  std::condition_variable to_write_;
  std::condition_variable landed_;
  std::vector<FlightRef> flights_;
  std::size_t queries_in_flight_ = 0;
  std::deque<Response> responses_;
  UnreadBytes unread_;
  bool paused_ = false;
  bool finished_ = false;
};

}  // namespace

absl::Status ServeBatchStream(const Backend& backend, Call& call) {
  return std::make_shared<BatchStream>(backend, call)->Serve();
}

}  // namespace wayline::server
