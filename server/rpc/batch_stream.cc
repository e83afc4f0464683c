#include "server/rpc/batch_stream.h"

#include <google/protobuf/arena.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "server/rpc/batch_reader.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/result_writer.h"

namespace wayline::server {
namespace {

// With this much unsent, the client's queries wait for it to read.
constexpr std::size_t kMostUnsentBytes = 8 << 20;
// So that one client cannot fill the server's queue, it is not read past this share of it.
constexpr std::size_t kQueueShares = 16;
// How soon a waiting thread notices that its call was cancelled or that the server is stopping.
constexpr auto kLookUpEvery = std::chrono::milliseconds(200);

struct ParsedRequest {
  google::protobuf::Arena arena{[] {
    google::protobuf::ArenaOptions options;
    options.start_block_size = 4 << 10;
    options.max_block_size = 64 << 10;
    return options;
  }()};
  v1::StreamBatchesRequest& message =
      *google::protobuf::Arena::CreateMessage<v1::StreamBatchesRequest>(&arena);
};

// The call's own thread reads, and a second one writes, so a worker never waits for a client.
// A batch is in flight from when it is read until its last response is written.
class BatchStream : public std::enable_shared_from_this<BatchStream> {
 public:
  BatchStream(const Backend& backend, grpc::ServerContext& call, ByteStream& stream)
      : backend_(backend), call_(call), stream_(stream), peer_(call.peer()) {}

  absl::Status Serve() {
    std::thread writer([this] { WriteResponses(); });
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
    grpc::Slice bytes;
    FlightRef completes;  // Null unless this is its last.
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
        const v1::Group& group = request_->message.batch().groups(reply.group);
        audience_->Offer({group, group.queries(reply.query), result, stream_->peer_});
      }
      AppendResult(result, bytes);
    }

    void Send(std::string bytes, bool last) override {
      SplitIntoMessages(bytes, [&](std::string_view results, bool last_piece) {
        stream_->Post(flight_, results, last && last_piece, absl::OkStatus());
      });
    }

   private:
    const std::shared_ptr<BatchStream> stream_;
    const FlightRef flight_;
    const std::shared_ptr<const QueryFeed::Audience> audience_;
    const std::unique_ptr<ParsedRequest> request_;  // Kept only for an audience.
  };

  absl::Status ReadRequests() {
    for (grpc::ByteBuffer bytes; stream_.Read(&bytes);) {
      if (backend_.gate.closed()) return ShuttingDown();
      if (absl::Status status = backend_.gate.Authorize(call_, Access::kRead); !status.ok()) {
        return status;
      }
      auto request = std::make_unique<ParsedRequest>();
      v1::StreamBatchesRequest& message = request->message;
      if (!grpc::SerializationTraits<v1::StreamBatchesRequest>::Deserialize(&bytes, &message)
               .ok()) {
        return absl::InvalidArgumentError("a message is not a StreamBatchesRequest");
      }
      if (message.has_batch()) {
        Await([&] { return HasRoom(); });
        Start(std::move(request));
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

  // Needs `mutex_`.
  bool HasRoom() const {
    return std::ssize(flights_) < backend_.max_batches_in_flight && !paused_ &&
           queries_in_flight_ <= backend_.engine.options().max_queued_queries / kQueueShares;
  }

  // Waits until `done`, which is called under `mutex_`, and stops all work if the client goes.
  void Await(absl::FunctionRef<bool()> done) {
    std::unique_lock lock(mutex_);
    while (!done()) {
      lock.unlock();
      if (call_.IsCancelled()) Cancel(std::nullopt);
      lock.lock();
      landed_.wait_for(lock, kLookUpEvery, done);
    }
  }

  absl::StatusOr<Batch> Read(const v1::StreamBatchesRequest& message) const {
    if (!KnownAtTopLevel(message)) return RefuseUnknownFields(message);
    if (absl::Status status = backend_.gate.CheckMemory(); !status.ok()) return status;
    return ReadBatch(message.batch(), backend_.engine);
  }

  void Start(std::unique_ptr<ParsedRequest> request) {
    const v1::Batch& asked = request->message.batch();
    absl::StatusOr<Batch> batch = Read(request->message);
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

  void Post(const FlightRef& flight, std::string_view results, bool done,
            const absl::Status& refusal) {
    v1::StreamBatchesResponse other_fields;
    other_fields.set_batch_id(flight->batch_id);
    other_fields.set_done(done);
    if (!refusal.ok()) ToProto(refusal, *other_fields.mutable_error());
    const std::string head = other_fields.SerializeAsString();
    Response response = {grpc::Slice(head.size() + results.size())};
    auto* bytes = const_cast<std::uint8_t*>(response.bytes.begin());
    std::ranges::copy(results, std::ranges::copy(head, bytes).out);
    if (done) response.completes = flight;
    {
      const std::lock_guard lock(mutex_);
      unsent_bytes_ += response.bytes.size();
      responses_.push_back(std::move(response));
      if (unsent_bytes_ > kMostUnsentBytes) SetPaused(true);
    }
    to_write_.notify_one();
  }

  // Needs `mutex_`.
  void SetPaused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
      backend_.engine.scheduler().SetPaused(*lane_, paused);
    }
  }

  void WriteResponses() {
    bool client_gone = false;
    std::unique_lock lock(mutex_);
    for (;;) {
      if (!to_write_.wait_for(lock, kLookUpEvery,
                              [&] { return finished_ || !responses_.empty(); })) {
        // Nothing else can wake a reader whose client is idle.
        if (backend_.gate.closed() && flights_.empty()) call_.TryCancel();
        continue;
      }
      if (finished_) return;
      const Response response = std::move(responses_.front());
      responses_.pop_front();
      lock.unlock();
      client_gone = client_gone || !backend_.gate.Transfer(call_, [&] {
        return stream_.Write(grpc::ByteBuffer(&response.bytes, 1));
      });
      if (client_gone) Cancel(std::nullopt);
      lock.lock();
      unsent_bytes_ -= response.bytes.size();
      if (unsent_bytes_ <= kMostUnsentBytes / 2) SetPaused(false);
      if (response.completes) {
        queries_in_flight_ -= response.completes->queries;
        std::erase(flights_, response.completes);
      }
      landed_.notify_one();
    }
  }

  const Backend& backend_;
  grpc::ServerContext& call_;
  ByteStream& stream_;
  const std::string peer_;
  const std::shared_ptr<Scheduler::Lane> lane_ = std::make_shared<Scheduler::Lane>();

  std::mutex mutex_;
  std::condition_variable to_write_;
  std::condition_variable landed_;
  std::vector<FlightRef> flights_;
  std::size_t queries_in_flight_ = 0;
  std::deque<Response> responses_;
  std::size_t unsent_bytes_ = 0;
  bool paused_ = false;
  bool finished_ = false;
};

}  // namespace

absl::Status ServeBatchStream(const Backend& backend, grpc::ServerContext& call,
                              ByteStream& stream) {
  return std::make_shared<BatchStream>(backend, call, stream)->Serve();
}

}  // namespace wayline::server
