#include "server/rpc/result_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <span>

#include "server/rpc/convert.h"
#include "server/rpc/mesh_writer.h"
#include "server/rpc/unit_writer.h"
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
constexpr int kNamesPerPart = 1 << 12;
constexpr int kMasksPerPart = 4;
constexpr std::uint8_t kResultsTag = v1::StreamBatchesResponse::kResultsFieldNumber << 3 | 2;

constexpr Floors kNoGrid(0, 0);

void Write(const absl::Status& error, const Floors& /*floors*/, v1::Result& out) {
  ToProto(error, *out.mutable_error());
}

void Write(const SearchResult* result, const Floors& floors, v1::Result& out) {
  v1::PathAnswer& path = *out.mutable_path();
  path.set_outcome(static_cast<v1::Outcome>(result->outcome));
  path.set_reason(static_cast<v1::Reason>(result->reason));
  path.clear_xy();
  path.clear_xyz();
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

void Write(const SquadAnswer& answer, const Floors& floors, v1::Result& out) {
  ToProto(answer, floors, *out.mutable_squad());
}

void Write(const PlanAnswer& answer, const Floors& floors, v1::Result& out) {
  ToProto(answer, floors, *out.mutable_plan());
}

void Write(const CrowdAnswer& answer, const Floors& floors, v1::Result& out) {
  ToProto(answer, /*on_mesh=*/floors == kNoGrid, *out.mutable_crowd());
}

static_assert(static_cast<int>(Cause::kObstacles) == v1::CAUSE_OBSTACLES &&
              static_cast<int>(Cause::kWalls) == v1::CAUSE_WALLS);

void Write(const ExplainAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  v1::ExplainAnswer& explain = *out.mutable_explain();
  explain.set_reason(static_cast<v1::Reason>(answer.reason));
  explain.set_cause(static_cast<v1::Cause>(answer.cause));
  explain.set_summary(answer.summary);
  explain.mutable_obstacles()->Add(answer.obstacles.begin(), answer.obstacles.end());
  explain.mutable_links()->Add(answer.links.begin(), answer.links.end());
  explain.set_size_cells(answer.size);
  for (const CellMask& mask : answer.region.masks) {
    v1::CellMask& added = *explain.add_region();
    RectToProto(mask.rect, *added.mutable_rect());
    added.set_bits(mask.bits);
  }
  explain.set_region_cells(answer.region.cells);
  for (const std::uint32_t count : answer.region_corner_counts)
    explain.add_region_corner_counts(count);
  for (const Point3 corner : answer.region_corners)
    AppendPoint(corner, *explain.mutable_region_xyz());
}

void Write(const MeshPath* path, const Floors& /*floors*/, v1::Result& out) {
  ToProto(*path, *out.mutable_path());
}

void Write(const MeshPointAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  ToProto(answer, *out.mutable_mesh_point());
}

void Write(const MeshRaycastAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  ToProto(answer, *out.mutable_mesh_raycast());
}

void Write(const MeshValidateAnswer& answer, const Floors& /*floors*/, v1::Result& out) {
  ToProto(answer, *out.mutable_mesh_validate());
}

void Write(const FlowField& /*field*/, const Floors& /*floors*/, v1::Result& out) {
  Write(absl::InternalError("a flow field is not the answer to any query of a batch"), kNoGrid,
        out);
}

// `size` is the result's ByteSizeLong(), just called.
void AppendWhole(const v1::Result& result, std::size_t size, std::string& bytes) {
  const std::size_t begin = bytes.size();
  bytes.resize(begin + 1 + CodedOutputStream::VarintSize32(size) + size);
  auto* next = reinterpret_cast<std::uint8_t*>(&bytes[begin]);
  *next++ = kResultsTag;
  result.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint32ToArray(size, next));
}

// Moves the lists of one kind of answer into continued results.
template <typename Answer>
class ListMover {
 public:
  ListMover(v1::Result& whole, Answer* (*answer_in)(v1::Result&), std::string& bytes)
      : whole_(whole), answer_in_(answer_in), bytes_(bytes) {}

  template <typename List>
  ListMover& Move(List* (Answer::*list_in)(), int per_part = kNumbersPerPart) {
    List& list = *(answer_in_(whole_)->*list_in)();
    for (int begin = 0; begin < list.size(); begin += per_part) {
      v1::Result part;
      part.set_id(whole_.id());
      part.set_continued(true);
      const int end = std::min(begin + per_part, list.size());
      (answer_in_(part)->*list_in)()->Add(list.begin() + begin, list.begin() + end);
      AppendWhole(part, part.ByteSizeLong(), bytes_);
    }
    list.Clear();
    return *this;
  }

 private:
  v1::Result& whole_;
  Answer* (*answer_in_)(v1::Result&);
  std::string& bytes_;
};

// Leaves in `whole` what fits in one message.
void AppendLongLists(v1::Result& whole, std::string& bytes) {
  const auto lists_of = [&](auto answer_in) { return ListMover(whole, +answer_in, bytes); };
  if (whole.has_matrix()) {
    lists_of([](v1::Result& in) {
      return in.mutable_matrix();
    }).Move(&v1::MatrixAnswer::mutable_costs);
  } else if (whole.has_area()) {
    lists_of([](v1::Result& in) { return in.mutable_area(); })
        .Move(&v1::AreaAnswer::mutable_xy)
        .Move(&v1::AreaAnswer::mutable_costs)
        .Move(&v1::AreaAnswer::mutable_floors);
  } else if (whole.has_squad()) {
    lists_of([](v1::Result& in) {
      return in.mutable_squad();
    }).Move(&v1::SquadAnswer::mutable_links, kNamesPerPart);
  } else if (whole.has_crowd()) {
    lists_of([](v1::Result& in) {
      return in.mutable_crowd();
    }).Move(&v1::CrowdAnswer::mutable_links, kNamesPerPart);
  } else if (whole.has_plan()) {
    lists_of([](v1::Result& in) { return in.mutable_plan(); })
        .Move(&v1::PlanAnswer::mutable_xy)
        .Move(&v1::PlanAnswer::mutable_floors)
        .Move(&v1::PlanAnswer::mutable_links, kNamesPerPart);
  } else if (whole.has_explain()) {
    lists_of([](v1::Result& in) { return in.mutable_explain(); })
        .Move(&v1::ExplainAnswer::mutable_obstacles, kNamesPerPart)
        .Move(&v1::ExplainAnswer::mutable_links, kNamesPerPart)
        .Move(&v1::ExplainAnswer::mutable_region, kMasksPerPart)
        .Move(&v1::ExplainAnswer::mutable_region_corner_counts)
        .Move(&v1::ExplainAnswer::mutable_region_xyz);
  } else if (whole.has_path()) {
    lists_of([](v1::Result& in) { return in.mutable_path(); })
        .Move(&v1::PathAnswer::mutable_xy)
        .Move(&v1::PathAnswer::mutable_floors)
        .Move(&v1::PathAnswer::mutable_xyz)
        .Move(&v1::PathAnswer::mutable_links, kNamesPerPart);
  }
  if (whole.path().has_trace()) {
    lists_of([](v1::Result& in) { return in.mutable_path()->mutable_trace(); })
        .Move(&v1::Trace::mutable_xy)
        .Move(&v1::Trace::mutable_events)
        .Move(&v1::Trace::mutable_floors);
  }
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
  const bool reuses_path = std::holds_alternative<const SearchResult*>(reply.answer) ||
                           std::holds_alternative<const MeshPath*>(reply.answer);
  if (!reuses_path) out.clear_kind();
  const bool on_grid = reply.snapshot != nullptr && reply.snapshot->content;
  const Floors& floors = on_grid ? reply.snapshot->content->floors() : kNoGrid;
  std::visit([&](const auto& answer) { Write(answer, floors, out); }, reply.answer);
}

void AppendResult(v1::Result& result, std::string& bytes) {
  if (const std::size_t size = result.ByteSizeLong(); size <= kMessageBytes) {
    AppendWhole(result, size, bytes);
    return;
  }
  AppendLongLists(result, bytes);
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
