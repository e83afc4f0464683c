#include "server/rpc/result_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <span>

#include "server/rpc/convert.h"
#include "server/spaces/places.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::server {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// A message ends with the result that takes it past this, and no result is larger, so it stays
// well under gRPC's 4 MiB.
constexpr std::size_t kMessageBytes = 1 << 20;
constexpr int kNumbersPerPart = 1 << 16;
constexpr int kLinksPerPart = 1 << 12;
constexpr std::uint8_t kResultsTag = v1::StreamBatchesResponse::kResultsFieldNumber << 3 | 2;

constexpr Floors kNoMap(1, 1);

// Appends to a message's `xy` and, on a map of several floors, to its `floors`.
template <typename Message>
void AppendPlaces(const Floors& floors, std::span<const Cell> cells, Message& out) {
  if (floors.count() == 1) return AppendPacked(cells, *out.mutable_xy());
  for (const Cell cell : cells) {
    const Place place = floors.ToPlace(cell);
    AppendPacked({&place.cell, 1}, *out.mutable_xy());
    out.add_floors(place.floor);
  }
}

void Write(const absl::Status& error, const Floors& /*floors*/, v1::Result& out) {
  ToProto(error, *out.mutable_error());
}

void Write(const SearchResult* result, const Floors& floors, v1::Result& out) {
  v1::PathAnswer& path = *out.mutable_path();
  path.set_outcome(static_cast<v1::Outcome>(result->outcome));
  path.set_reason(static_cast<v1::Reason>(result->reason));
  path.clear_xy();
  path.clear_floors();
  AppendPlaces(floors, result->path, path);
  path.clear_links();
  for (const LinkUse& use : result->links) {
    v1::LinkUse& link = *path.add_links();
    link.set_name(use.link->name);
    link.set_index(use.index);
  }
  path.set_cost(result->cost);
  path.set_goal_index(result->goal_index);
  if (path.algorithm() != result->algorithm) path.set_algorithm(std::string(result->algorithm));
  path.set_optimal(result->optimal);
  path.set_expanded(result->expanded);
  path.set_resumed(result->resumed);
  path.set_any_angle(result->any_angle);
  path.set_truncated(result->truncated);
  path.set_meet_seconds(result->meeting ? result->meeting->seconds : 0);
  path.clear_meet_cell();
  if (result->meeting)
    PlaceToProto(floors.ToPlace(result->meeting->cell), *path.mutable_meet_cell());
  path.clear_trace();
  if (result->trace.empty() && !result->trace_truncated) return;
  v1::Trace& trace = *path.mutable_trace();
  trace.set_truncated(result->trace_truncated);
  for (const TraceEntry& entry : result->trace) {
    trace.add_events(static_cast<v1::TraceEvent>(entry.event));
    AppendPlaces(floors, {&entry.cell, 1}, trace);
  }
}

void Write(const SightAnswer& answer, const Floors& floors, v1::Result& out) {
  out.mutable_sight()->set_clear(!answer.blocker);
  if (answer.blocker)
    PlaceToProto(PlaceOf(floors, *answer.blocker), *out.mutable_sight()->mutable_blocker());
}

void Write(const ReachableAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  out.mutable_reachable()->set_reachable(answer.reason == Reason::kNone);
  out.mutable_reachable()->set_reason(static_cast<v1::Reason>(answer.reason));
}

void Write(const AreaAnswer& answer, const Floors& floors, v1::Result& out) {
  v1::AreaAnswer& area = *out.mutable_area();
  AppendPlaces(floors, answer.cells, area);
  area.mutable_costs()->Add(answer.costs.begin(), answer.costs.end());
  area.set_reason(static_cast<v1::Reason>(answer.reason));
}

void Write(const RandomCellAnswer& answer, const Floors& floors, v1::Result& out) {
  out.mutable_random_cell()->set_reason(static_cast<v1::Reason>(answer.reason));
  if (answer.cell)
    PlaceToProto(PlaceOf(floors, *answer.cell), *out.mutable_random_cell()->mutable_cell());
}

void Write(const ValidateAnswer& answer, const Floors& floors, v1::Result& out) {
  v1::ValidateAnswer& validate = *out.mutable_validate();
  validate.set_valid(!answer.blocker);
  validate.set_cost(answer.cost);
  validate.set_leg_index(answer.leg_index);
  if (answer.blocker) PlaceToProto(PlaceOf(floors, *answer.blocker), *validate.mutable_blocker());
}

void Write(const SteerAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  v1::SteerAnswer& steer = *out.mutable_steer();
  ToProto(answer.heading, *steer.mutable_heading());
  steer.set_brake(answer.brake);
  steer.set_escaping(answer.escaping);
  steer.set_resumed(answer.resumed);
}

void Write(const MatrixAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  v1::MatrixAnswer& matrix = *out.mutable_matrix();
  matrix.mutable_costs()->Add(answer.costs.begin(), answer.costs.end());
  matrix.mutable_assignment()->Add(answer.assignment.begin(), answer.assignment.end());
}

void Write(const FlowField& /*field*/, const Floors& /*floors*/, v1::Result& out) {
  Write(absl::InternalError("a flow field is not the answer to any query of a batch"), kNoMap, out);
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
void AppendListInParts(v1::Result& whole, ListOf list_of, int per_part, std::string& bytes) {
  auto* list = list_of(whole);
  for (int begin = 0; begin < list->size(); begin += per_part) {
    v1::Result part;
    part.set_id(whole.id());
    part.set_continued(true);
    const int end = std::min(begin + per_part, list->size());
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
  const Floors& floors = reply.snapshot != nullptr ? reply.snapshot->content->floors() : kNoMap;
  std::visit([&](const auto& answer) { Write(answer, floors, out); }, reply.answer);
}

void AppendResult(v1::Result& result, std::string& bytes) {
  if (const std::size_t size = result.ByteSizeLong(); size <= kMessageBytes) {
    AppendWhole(result, size, bytes);
    return;
  }
  const auto in_parts = [&](auto list_of, int per_part = kNumbersPerPart) {
    AppendListInParts(result, list_of, per_part, bytes);
  };
  if (result.has_matrix()) {
    in_parts([](v1::Result& of) { return of.mutable_matrix()->mutable_costs(); });
  } else if (result.has_area()) {
    in_parts([](v1::Result& of) { return of.mutable_area()->mutable_xy(); });
    in_parts([](v1::Result& of) { return of.mutable_area()->mutable_costs(); });
    in_parts([](v1::Result& of) { return of.mutable_area()->mutable_floors(); });
  } else {
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_xy(); });
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_floors(); });
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_links(); }, kLinksPerPart);
  }
  if (result.path().has_trace()) {
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_trace()->mutable_xy(); });
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_trace()->mutable_events(); });
    in_parts([](v1::Result& of) { return of.mutable_path()->mutable_trace()->mutable_floors(); });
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
