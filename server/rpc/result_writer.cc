#include "server/rpc/result_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>

#include "server/rpc/convert.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::server {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// A message ends with the result that takes it past this, and no result is larger, so it stays
// well under gRPC's 4 MiB.
constexpr std::size_t kMessageBytes = 1 << 20;
constexpr int kNumbersPerPart = 1 << 16;
constexpr std::uint8_t kResultsTag = v1::StreamBatchesResponse::kResultsFieldNumber << 3 | 2;

void Write(const absl::Status& error, v1::Result& out) { ToProto(error, *out.mutable_error()); }

void Write(const SearchResult* result, v1::Result& out) {
  v1::PathAnswer& path = *out.mutable_path();
  path.set_outcome(static_cast<v1::Outcome>(result->outcome));
  path.set_reason(static_cast<v1::Reason>(result->reason));
  path.clear_xy();
  AppendPacked(result->path, *path.mutable_xy());
  path.set_cost(result->cost);
  path.set_goal_index(result->goal_index);
  if (path.algorithm() != result->algorithm) path.set_algorithm(std::string(result->algorithm));
  path.set_optimal(result->optimal);
  path.set_expanded(result->expanded);
  path.set_resumed(result->resumed);
  path.set_any_angle(result->any_angle);
  path.set_truncated(result->truncated);
  path.clear_trace();
  if (result->trace.empty() && !result->trace_truncated) return;
  v1::Trace& trace = *path.mutable_trace();
  trace.set_truncated(result->trace_truncated);
  for (const TraceEntry& entry : result->trace) {
    trace.add_events(static_cast<v1::TraceEvent>(entry.event));
    AppendPacked({&entry.cell, 1}, *trace.mutable_xy());
  }
}

void Write(const SightAnswer& answer, v1::Result& out) {
  out.mutable_sight()->set_clear(!answer.blocker);
  if (answer.blocker) ToProto(*answer.blocker, *out.mutable_sight()->mutable_blocker());
}

void Write(const ReachableAnswer& answer, v1::Result& out) {
  out.mutable_reachable()->set_reachable(answer.reason == Reason::kNone);
  out.mutable_reachable()->set_reason(static_cast<v1::Reason>(answer.reason));
}

void Write(const AreaAnswer& answer, v1::Result& out) {
  v1::AreaAnswer& area = *out.mutable_area();
  AppendPacked(answer.cells, *area.mutable_xy());
  area.mutable_costs()->Add(answer.costs.begin(), answer.costs.end());
  area.set_reason(static_cast<v1::Reason>(answer.reason));
}

void Write(const RandomCellAnswer& answer, v1::Result& out) {
  out.mutable_random_cell()->set_reason(static_cast<v1::Reason>(answer.reason));
  if (answer.cell) ToProto(*answer.cell, *out.mutable_random_cell()->mutable_cell());
}

void Write(const ValidateAnswer& answer, v1::Result& out) {
  v1::ValidateAnswer& validate = *out.mutable_validate();
  validate.set_valid(!answer.blocker);
  validate.set_cost(answer.cost);
  validate.set_leg_index(answer.leg_index);
  if (answer.blocker) ToProto(*answer.blocker, *validate.mutable_blocker());
}

void Write(const SteerAnswer& answer, v1::Result& out) {
  v1::SteerAnswer& steer = *out.mutable_steer();
  ToProto(answer.heading, *steer.mutable_heading());
  steer.set_brake(answer.brake);
  steer.set_escaping(answer.escaping);
  steer.set_resumed(answer.resumed);
}

void Write(const FlowField& /*field*/, v1::Result& out) {
  Write(absl::InternalError("a flow field is not the answer to any query of a batch"), out);
}

// `size` is the result's ByteSizeLong(), just called.
void AppendWhole(const v1::Result& result, std::size_t size, std::string& bytes) {
  const std::size_t begin = bytes.size();
  bytes.resize(begin + 1 + CodedOutputStream::VarintSize32(size) + size);
  auto* next = reinterpret_cast<std::uint8_t*>(&bytes[begin]);
  *next++ = kResultsTag;
  result.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint32ToArray(size, next));
}

// Moves the list that `list_of` finds in `whole` into continued results.
template <typename ListOf>
void AppendListInParts(v1::Result& whole, ListOf list_of, std::string& bytes) {
  auto* list = list_of(whole);
  for (int begin = 0; begin < list->size(); begin += kNumbersPerPart) {
    v1::Result part;
    part.set_id(whole.id());
    part.set_continued(true);
    const int end = std::min(begin + kNumbersPerPart, list->size());
    list_of(part)->Add(list->begin() + begin, list->begin() + end);
    AppendWhole(part, part.ByteSizeLong(), bytes);
  }
  list->Clear();
}

}  // namespace

void ToProto(Vector2 vector, v1::Vector2& out) {
  out.set_x(vector.x);
  out.set_y(vector.y);
}

void ToProto(const Reply& reply, v1::Result& out) {
  out.set_id(reply.id);
  out.set_map_uid(reply.snapshot != nullptr ? reply.snapshot->uid : 0);
  out.set_map_version(reply.snapshot != nullptr ? reply.snapshot->version : 0);
  out.set_queue_ns(reply.queue_time.count());
  out.set_compute_ns(reply.compute_time.count());
  if (!std::holds_alternative<const SearchResult*>(reply.answer)) out.clear_kind();
  std::visit([&](const auto& answer) { Write(answer, out); }, reply.answer);
}

void AppendResult(v1::Result& result, std::string& bytes) {
  if (const std::size_t size = result.ByteSizeLong(); size <= kMessageBytes) {
    AppendWhole(result, size, bytes);
    return;
  }
  const auto in_parts = [&](auto list_of) { AppendListInParts(result, list_of, bytes); };
  if (result.has_area()) {
    in_parts([](v1::Result& of) { return of.mutable_area()->mutable_xy(); });
    in_parts([](v1::Result& of) { return of.mutable_area()->mutable_costs(); });
  } else {
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_xy(); });
  }
  if (result.path().has_trace()) {
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_trace()->mutable_xy(); });
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_trace()->mutable_events(); });
  }
  AppendWhole(result, result.ByteSizeLong(), bytes);
  result.clear_kind();
}

void SplitIntoMessages(std::string_view bytes,
                       absl::FunctionRef<void(std::string_view, bool)> emit) {
  while (bytes.size() > 2 * kMessageBytes) {
    CodedInputStream results(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                             static_cast<int>(std::min(bytes.size(), 3 * kMessageBytes)));
    std::uint32_t size = 0;
    while (results.CurrentPosition() < static_cast<int>(kMessageBytes) &&
           results.ReadTag() == kResultsTag && results.ReadVarint32(&size)) {
      results.Skip(static_cast<int>(size));
    }
    emit(bytes.substr(0, results.CurrentPosition()), false);
    bytes.remove_prefix(results.CurrentPosition());
  }
  emit(bytes, true);
}

}  // namespace wayline::server
