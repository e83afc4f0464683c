#include <atomic>
#include <optional>

#include "server/algorithms/registry.h"
#include "server/rpc/batch_reader.h"
#include "server/rpc/batch_stream.h"
#include "server/rpc/convert.h"
#include "server/rpc/field_writer.h"
#include "server/rpc/gated_service.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/result_writer.h"
#include "server/rpc/services.h"
#include "server/rpc/unary_batches.h"
#include "wayline/v1/paths.grpc.pb.h"

namespace wayline::server {
namespace {

// Leaves room, within gRPC's 4 MiB, for a short error in place of every other result.
constexpr std::size_t kMostUnaryAnswerBytes = 2 << 20;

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
                                        {"trace", supports.trace},
                                        {"four-way", supports.four_way},
                                        {"hexes", supports.hexes},
                                        {"links", supports.links},
                                        {"turn-cost", supports.turn_cost}}) {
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

class PathService final : public GatedService<v1::PathService> {
 public:
  explicit PathService(const Backend& backend)
      : GatedService(backend.gate), backend_(backend), batches_(backend.engine) {
    Serve<v1::StreamBatchesRequest>(Access::kRead, CallKind::kStream, [this](Call& call) {
      return ServeBatchStream(backend_, call);
    });
    // An unknown field in one query must fail only that query.
    OneRequest<v1::AnswerBatchRequest>(
        Access::kRead, CallKind::kUnary,
        [this](Call& call, const auto& request) { return AnswerInOrder(call, request); });
    ServerStream(Access::kRead, &PathService::StreamField);
    Unary(Access::kRead, &PathService::DescribeAlgorithms);
  }

 private:
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): Unary takes a member.
  absl::Status DescribeAlgorithms(const v1::ListAlgorithmsRequest& /*request*/,
                                  v1::ListAlgorithmsResponse& response) {
    for (const AlgorithmSpec& spec : AllAlgorithms()) Describe(spec, *response.add_algorithms());
    return absl::OkStatus();
  }

  absl::Status AnswerInOrder(Call& call, const v1::AnswerBatchRequest& request) {
    if (!KnownAtTopLevel(request)) return RefuseUnknownFields(request);
    const v1::Batch& asked = request.batch();
    absl::StatusOr<Batch> batch = ReadBatch(asked, backend_.engine);
    if (!batch.ok()) return batch.status();
    v1::AnswerBatchResponse response;
    std::vector<int> first_of_group;
    for (const v1::Group& group : asked.groups()) {
      first_of_group.push_back(response.results_size());
      for (int i = 0; i < group.queries_size(); ++i) response.add_results();
    }
    const auto audience = backend_.feed.audience();
    const std::string peer = audience ? call.peer() : "";
    std::atomic<std::size_t> bytes = 0;
    batches_.Run(call, *std::move(batch), [&](Reply& reply) {
      v1::Result& result = *response.mutable_results(first_of_group[reply.group] + reply.query);
      ToProto(reply, result);
      const v1::Group& group = asked.groups(reply.group);
      if (audience)
        audience->Offer({group, group.queries(reply.query), result, peer, reply.snapshot});
      const std::size_t size = result.ByteSizeLong();
      if ((bytes += size) <= kMostUnaryAnswerBytes) return;
      bytes -= size;
      reply.answer = absl::OutOfRangeError("past the 2 MiB of one response; use StreamBatches");
      ToProto(reply, result);
    });
    const MemoryCharge charge(MemoryUse::kWork, bytes);
    call.Write(response);
    return absl::OkStatus();
  }

  absl::Status StreamField(Call& call, const v1::GetFlowFieldRequest& request) {
    absl::StatusOr<Batch> batch = ReadFlowField(request, backend_.engine);
    if (!batch.ok()) return batch.status();
    std::optional<FieldWriter> writer;
    absl::Status failure;
    batches_.Run(call, *std::move(batch), [&](Reply& reply) {
      if (const auto* error = std::get_if<absl::Status>(&reply.answer)) {
        failure = *error;
      } else {
        writer.emplace(request, reply);
      }
    });
    if (!writer) return failure;
    if (writer->WriteAll([&](std::string bytes) { return call.Write(std::move(bytes)); })) {
      return absl::OkStatus();
    }
    return absl::CancelledError("the client stopped reading");
  }

  const Backend& backend_;
  UnaryBatches batches_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakePathService(const Backend& backend) {
  return std::make_unique<PathService>(backend);
}

}  // namespace wayline::server
