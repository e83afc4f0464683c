#include <condition_variable>

#include "server/algorithms/registry.h"
#include "server/rpc/batch_reader.h"
#include "server/rpc/batch_stream.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/result_writer.h"
#include "server/rpc/services.h"
#include "wayline/v1/paths.grpc.pb.h"

namespace wayline::server {
namespace {

// Leaves room, within gRPC's 4 MiB, for a short error in place of every other result.
constexpr std::size_t kMostUnaryAnswerBytes = 2 << 20;
constexpr std::size_t kFieldCellsPerChunk = 1 << 17;

// Hands each reply to a function, for a caller that waits for them all.
class WaitingSink : public ReplySink {
 public:
  using OnReply = absl::FunctionRef<void(Reply&)>;

  // Returns after the last reply, which comes early if the call is cancelled.
  static void Run(Engine& engine, grpc::ServerContext& call, Batch batch, OnReply on_reply) {
    const auto sink = std::make_shared<WaitingSink>(on_reply);
    const BatchHandle handle =
        engine.Submit(std::make_shared<Scheduler::Lane>(), std::move(batch), sink);
    while (!sink->AwaitLast(std::chrono::milliseconds(20))) {
      if (call.IsCancelled()) handle.Cancel(absl::CancelledError("the call was cancelled"));
    }
  }

  explicit WaitingSink(OnReply on_reply) : on_reply_(on_reply) {}

  void Encode(Reply& reply, std::string& /*bytes*/) override { on_reply_(reply); }
  void Send(std::string /*bytes*/, bool last) override {
    const std::lock_guard lock(mutex_);
    finished_ = last;
    changed_.notify_one();
  }

 private:
  bool AwaitLast(std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, longest, [&] { return finished_; });
  }

  OnReply on_reply_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool finished_ = false;
};

void Describe(const AlgorithmSpec& spec, v1::Algorithm& out) {
  out.set_name(std::string(spec.name));
  out.set_summary(std::string(spec.summary));
  out.set_guarantee(std::string(spec.guarantee));
  out.set_complete(spec.complete);
  out.set_optimal(spec.optimal);
  out.set_stateful(spec.stateful);
  const Support& supports = spec.supports;
  for (const auto& [name, supported] : {std::pair{"weighted-terrain", supports.weighted_terrain},
                                        {"loose-diagonals", supports.loose_diagonals},
                                        {"several-goals", supports.several_goals},
                                        {"range", supports.range},
                                        {"partial", supports.partial},
                                        {"trace", supports.trace}}) {
    if (supported) out.add_supports(name);
  }
  for (const ParamSpec& param : spec.params) {
    v1::Parameter& parameter = *out.add_parameters();
    parameter.set_name(std::string(param.name));
    parameter.set_description(std::string(param.description));
    parameter.set_type(static_cast<v1::ParameterType>(param.type));
    parameter.set_default_value(std::string(param.default_value));
    parameter.set_min(param.min);
    parameter.set_max(param.max);
    for (const std::string_view choice : param.choices) parameter.add_choices(std::string(choice));
  }
}

class PathService : public v1::PathService::StreamedService {
 public:
  explicit PathService(const Backend& backend) : backend_(backend) {
    const auto* service = v1::Batch::descriptor()->file()->FindServiceByName("PathService");
    MarkMethodStreamed(
        service->FindMethodByName("StreamBatches")->index(),
        new grpc::internal::BidiStreamingHandler<PathService, grpc::ByteBuffer, grpc::ByteBuffer>(
            &PathService::StreamBytes, this));
  }

  grpc::Status StreamedAnswerBatch(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::AnswerBatchRequest, v1::AnswerBatchResponse>* exchange)
      override {
    const auto answer = [&](const auto& request, auto& response) {
      if (!KnownAtTopLevel(request)) return RefuseUnknownFields(request);
      return AnswerInOrder(*call, request.batch(), response);
    };
    // An unknown field in one query must fail only that query.
    return backend_.gate.Unary(*call, Access::kRead, *exchange, answer, /*check_fields=*/false);
  }

  grpc::Status StreamedGetFlowField(
      grpc::ServerContext* call,
      grpc::ServerSplitStreamer<v1::GetFlowFieldRequest, v1::GetFlowFieldResponse>* stream)
      override {
    return backend_.gate.ServerStream(*call, Access::kRead, *stream, [&](const auto& request) {
      return StreamField(*call, request, *stream);
    });
  }

  grpc::Status StreamedListAlgorithms(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::ListAlgorithmsRequest, v1::ListAlgorithmsResponse>* exchange)
      override {
    return backend_.gate.Unary(*call, Access::kRead, *exchange,
                               [&](const auto& /*request*/, auto& response) {
                                 for (const AlgorithmSpec& spec : AllAlgorithms())
                                   Describe(spec, *response.add_algorithms());
                                 return absl::OkStatus();
                               });
  }

 private:
  grpc::Status StreamBytes(grpc::ServerContext* call, ByteStream* stream) {
    return backend_.gate.Stream(*call, Access::kRead,
                                [&] { return ServeBatchStream(backend_, *call, *stream); });
  }

  absl::Status AnswerInOrder(grpc::ServerContext& call, const v1::Batch& asked,
                             v1::AnswerBatchResponse& response) {
    if (absl::Status status = backend_.gate.CheckMemory(); !status.ok()) return status;
    absl::StatusOr<Batch> batch = ReadBatch(asked, backend_.engine);
    if (!batch.ok()) return batch.status();
    std::vector<int> first_of_group;
    for (const v1::Group& group : asked.groups()) {
      first_of_group.push_back(response.results_size());
      for (int i = 0; i < group.queries_size(); ++i) response.add_results();
    }
    const auto audience = backend_.feed.audience();
    const std::string peer = audience ? call.peer() : "";
    std::atomic<std::size_t> bytes = 0;
    WaitingSink::Run(backend_.engine, call, *std::move(batch), [&](Reply& reply) {
      v1::Result& result = *response.mutable_results(first_of_group[reply.group] + reply.query);
      ToProto(reply, result);
      const v1::Group& group = asked.groups(reply.group);
      if (audience) audience->Offer({group, group.queries(reply.query), result, peer});
      const std::size_t size = result.ByteSizeLong();
      if ((bytes += size) <= kMostUnaryAnswerBytes) return;
      bytes -= size;
      reply.answer = absl::OutOfRangeError("past the 2 MiB of one response; use StreamBatches");
      ToProto(reply, result);
    });
    return absl::OkStatus();
  }

  absl::Status StreamField(grpc::ServerContext& call, const v1::GetFlowFieldRequest& request,
                           grpc::internal::WriterInterface<v1::GetFlowFieldResponse>& writer) {
    if (absl::Status status = backend_.gate.CheckMemory(); !status.ok()) return status;
    absl::StatusOr<Batch> batch = ReadFlowField(request, backend_.engine);
    if (!batch.ok()) return batch.status();
    AnyAnswer answer;
    v1::GetFlowFieldResponse chunk;
    WaitingSink::Run(backend_.engine, call, *std::move(batch), [&](Reply& reply) {
      answer = std::move(reply.answer);
      if (reply.snapshot == nullptr) return;
      chunk.set_map_uid(reply.snapshot->uid);
      chunk.set_map_version(reply.snapshot->version);
      chunk.set_width(reply.snapshot->content->cells().width());
      chunk.set_height(reply.snapshot->content->cells().height());
      chunk.set_compute_ns(reply.compute_time.count());
    });
    const auto* field = std::get_if<FlowField>(&answer);
    if (field == nullptr) return std::get<absl::Status>(answer);
    for (std::size_t begin = 0; begin < field->costs.size(); begin += kFieldCellsPerChunk) {
      const std::size_t end = std::min(begin + kFieldCellsPerChunk, field->costs.size());
      chunk.mutable_costs()->Assign(field->costs.begin() + begin, field->costs.begin() + end);
      chunk.mutable_directions()->Assign(field->directions.begin() + begin,
                                         field->directions.begin() + end);
      if (!backend_.gate.Transfer(call, [&] { return writer.Write(chunk); })) {
        return absl::CancelledError("the client stopped reading");
      }
    }
    return absl::OkStatus();
  }

  const Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakePathService(const Backend& backend) {
  return std::make_unique<PathService>(backend);
}

}  // namespace wayline::server
