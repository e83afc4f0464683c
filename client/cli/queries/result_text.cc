#include "client/cli/queries/result_text.h"

#include <fmt/core.h>

#include "client/cli/meshes/mesh_results.h"
#include "client/cli/units/unit_results.h"
#include "client/common/explanation_text.h"
#include "client/common/points.h"
#include "client/common/query_lines.h"
#include "client/common/text.h"
#include "wayline/mesh_requests.h"
#include "wayline/results.h"

namespace wayline::cli {
namespace {

const char* EventName(int event) {
  switch (event) {
    case v1::TRACE_EVENT_OPENED:
      return "opened";
    case v1::TRACE_EVENT_CLOSED:
      return "closed";
    case v1::TRACE_EVENT_OPENED_BACKWARD:
      return "opened_backward";
    case v1::TRACE_EVENT_CLOSED_BACKWARD:
      return "closed_backward";
    default:
      return "unknown";
  }
}

Json LinkUseJson(const v1::LinkUse& link) {
  return Json::Object().Set("name", link.name()).Set("index", link.index());
}

void AddPathKeys(const v1::PathAnswer& path, const Positions& positions, Json& row) {
  row.Set("cost", path.cost())
      .Set("path", path.xyz().empty() ? positions.ToJson(path.xy(), path.floors())
                                      : PointsJson(MeshWaypoints(path)))
      .Set("links", Json::ArrayOf(path.links(), LinkUseJson))
      .Set("algorithm", path.algorithm())
      .Set("optimal", path.optimal())
      .Set("expanded", path.expanded())
      .Set("resumed", path.resumed())
      .Set("goal_index", path.goal_index())
      .Set("any_angle", path.any_angle())
      .Set("truncated", path.truncated());
  if (!path.has_trace()) return;
  row.Set("trace", Json::Object()
                       .Set("events", Json::ArrayOf(path.trace().events(), EventName))
                       .Set("cells", positions.ToJson(path.trace().xy(), path.trace().floors()))
                       .Set("truncated", path.trace().truncated()));
}

void AddAnswerKeys(v1::Query::KindCase kind, const v1::Result& result, const v1::Query* query,
                   const Positions& positions, Json& row) {
  // An error's verdict is null, so that no script takes it for "no".
  const auto verdict = [&](const Json& value) { return result.has_error() ? Json() : value; };
  const auto cell_if = [&](bool present, const v1::Cell& cell) {
    return present ? verdict(positions.ToJson(ToCell(cell))) : Json();
  };
  switch (kind) {
    case v1::Query::kSight:
      row.Set("clear", verdict(result.sight().clear()))
          .Set("blocker", cell_if(!result.sight().clear(), result.sight().blocker()));
      break;
    case v1::Query::kReachable:
    case v1::Query::kMeshReachable:
      row.Set("reachable", verdict(result.reachable().reachable()));
      break;
    case v1::Query::kArea:
      row.Set("cells", positions.ToJson(result.area().xy(), result.area().floors()))
          .Set("costs", Json::ArrayOf(result.area().costs()));
      break;
    case v1::Query::kRandomCell:
      row.Set("cell", cell_if(result.random_cell().has_cell(), result.random_cell().cell()));
      break;
    case v1::Query::kValidate: {
      const v1::ValidateAnswer& answer = result.validate();
      row.Set("valid", verdict(answer.valid()))
          .Set("cost", answer.valid() ? answer.cost() : Json())
          .Set("blocker", cell_if(!answer.valid(), answer.blocker()))
          .Set("leg_index", answer.valid() ? Json() : verdict(answer.leg_index()));
      break;
    }
    case v1::Query::kSteer: {
      const v1::SteerAnswer& answer = result.steer();
      row.Set("heading", verdict(Json::Pair(answer.heading().x(), answer.heading().y())))
          .Set("brake", verdict(answer.brake()))
          .Set("escaping", verdict(answer.escaping()))
          .Set("resumed", answer.resumed());
      break;
    }
    case v1::Query::kIntercept: {
      const v1::PathAnswer& path = result.path();
      AddPathKeys(path, positions, row);
      row.Set("meet_seconds", path.has_meet_cell() ? path.meet_seconds() : Json())
          .Set("meet_cell", cell_if(path.has_meet_cell(), path.meet_cell()));
      break;
    }
    case v1::Query::kMatrix:
    case v1::Query::kMeshMatrix:
      row.Set("costs", Json::ArrayOf(result.matrix().costs()))
          .Set("assignment", Json::ArrayOf(result.matrix().assignment()));
      break;
    case v1::Query::kExplain:
      row.Set("explanation", verdict(ExplanationJson({}, result.explain())));
      break;
    case v1::Query::kSquad:
      return AddSquadKeys(result, positions, row);
    case v1::Query::kPlan:
      return AddPlanKeys(result, positions, row);
    case v1::Query::kCrowd:
      return AddCrowdKeys(result, query, positions, row);
    case v1::Query::kMeshNearest:
    case v1::Query::kMeshHeight:
    case v1::Query::kMeshRandomPoint:
      return AddMeshPointKeys(result, positions.layout(), row);
    case v1::Query::kMeshRaycast:
      return AddRaycastKeys(result, row);
    case v1::Query::kMeshValidate:
      return AddMeshValidateKeys(result, row);
    default:
      AddPathKeys(result.path(), positions, row);
  }
}

std::string_view ReasonOf(const v1::Result& result) {
  switch (result.kind_case()) {
    case v1::Result::kError:
      return result.error().reason();
    case v1::Result::kPath:
      return NameOf(result.path().reason());
    case v1::Result::kReachable:
      return NameOf(result.reachable().reason());
    case v1::Result::kArea:
      return NameOf(result.area().reason());
    case v1::Result::kRandomCell:
      return NameOf(result.random_cell().reason());
    case v1::Result::kExplain:
      return NameOf(result.explain().reason());
    case v1::Result::kPlan:
      return result.plan().outcome() == v1::PLAN_OUTCOME_FOUND ? ""
                                                               : NameOf(result.plan().outcome());
    case v1::Result::kMeshPoint:
      return NameOf(result.mesh_point().reason());
    case v1::Result::kMeshRaycast:
      return NameOf(result.mesh_raycast().reason());
    default:
      return "";
  }
}

std::string_view OutcomeOf(const v1::Result& result) {
  if (result.has_error()) return "error";
  if (result.has_plan()) return ReasonOf(result).empty() ? "found" : "none";
  return result.has_path() ? NameOf(result.path().outcome()) : "answered";
}

std::string PositionList(const v1::Result& result, const Positions& positions) {
  if (result.has_area()) return positions.ToText(result.area().xy(), result.area().floors());
  if (result.has_squad()) return positions.ToText(result.squad().xy(), result.squad().floors());
  if (result.has_crowd()) return VelocitiesText(result.crowd(), positions);
  const v1::PathAnswer& path = result.path();
  std::vector<std::string> points;
  for (const Cell cell : Waypoints(path)) points.push_back(positions.ToText(cell));
  for (const Vector3& point : MeshWaypoints(path)) points.push_back(PointText(point));
  std::string list;
  auto link = path.links().begin();
  std::uint32_t index = 0;
  for (const std::string& point : points) {
    list.append(list.empty() ? "" : " ").append(point);
    if (link != path.links().end() && link->index() == index) {
      list.append(" ").append(kLinkPrefix).append(Printable(link++->name()));
    }
    ++index;
  }
  return list + (path.truncated() ? " ..." : "");
}

}  // namespace

Json ResultJson(v1::Query::KindCase kind, const v1::Result& result, const Positions& positions,
                const v1::Query* query) {
  Json row = Json::Object();
  row.Set("outcome", OutcomeOf(result)).Set("reason", ReasonOf(result));
  AddAnswerKeys(kind, result, query, positions, row);
  row.Set("map_uid", result.map_uid())
      .Set("map_version", result.map_version())
      .Set("queue_us", static_cast<double>(result.queue_ns()) / 1000)
      .Set("compute_us", static_cast<double>(result.compute_ns()) / 1000)
      .Set("message", result.error().message());
  return row;
}

Json ExplanationJson(const v1::PathAnswer& path, const v1::ExplainAnswer& explanation) {
  return Json::Object()
      .Set("cause", NameOf(explanation.cause()))
      .Set("summary", WhyNotFound(path, explanation))
      .Set("obstacles", Json::ArrayOf(explanation.obstacles()))
      .Set("links", Json::ArrayOf(explanation.links()))
      .Set("size", explanation.size_cells() == 0 ? Json() : explanation.size_cells())
      .Set("region_cells", explanation.region_cells() == 0 ? Json() : explanation.region_cells());
}

std::string ResultHeadline(const v1::Result& result, const Positions& positions) {
  const std::string why = ReasonOf(result).empty() ? "" : fmt::format(" ({})", ReasonOf(result));
  const auto text = [&](const v1::Cell& cell) { return positions.ToText(ToCell(cell)); };
  switch (result.kind_case()) {
    case v1::Result::kError:
      return fmt::format("error{}: {}", why, Printable(result.error().message()));
    case v1::Result::kPath:
      if (result.path().outcome() == v1::OUTCOME_NONE) return "no path" + why;
      if (result.path().has_meet_cell()) {
        return fmt::format("meets at {} after {:.3f} s, cost {:.3f}",
                           text(result.path().meet_cell()), result.path().meet_seconds(),
                           result.path().cost());
      }
      return fmt::format("{}{}, cost {:.3f}{}", OutcomeOf(result), why, result.path().cost(),
                         result.path().optimal() ? ", optimal" : "");
    case v1::Result::kSight:
      return result.sight().clear() ? "clear" : "blocked at " + text(result.sight().blocker());
    case v1::Result::kReachable:
      return result.reachable().reachable() ? "reachable" : "not reachable" + why;
    case v1::Result::kArea:
      return Count(result.area().costs_size(), "cell") + why;
    case v1::Result::kRandomCell:
      return result.random_cell().has_cell() ? text(result.random_cell().cell()) : "no cell" + why;
    case v1::Result::kValidate:
      if (result.validate().valid())
        return fmt::format("valid, cost {:.3f}", result.validate().cost());
      return fmt::format("invalid: leg {} cannot enter {}", result.validate().leg_index(),
                         text(result.validate().blocker()));
    case v1::Result::kMatrix:
      return result.matrix().assignment().empty() ? "a matrix" : "an assignment";
    case v1::Result::kSteer:
      return fmt::format("heading {:.3f},{:.3f}{}{}", result.steer().heading().x(),
                         result.steer().heading().y(), result.steer().brake() ? ", brake" : "",
                         result.steer().escaping() ? ", escaping" : "");
    case v1::Result::kExplain:
      return WhyNotFound({}, result.explain());
    case v1::Result::kSquad:
      return DescribeAnswer(result.squad());
    case v1::Result::kPlan:
      return DescribeAnswer(result.plan());
    case v1::Result::kCrowd:
      return DescribeAnswer(result.crowd());
    case v1::Result::kMeshPoint:
      return DescribeAnswer(result.mesh_point(), positions.layout());
    case v1::Result::kMeshRaycast:
      return DescribeAnswer(result.mesh_raycast());
    case v1::Result::kMeshValidate:
      return DescribeAnswer(result.mesh_validate());
    default:
      return "an answer of a kind that this program does not know";
  }
}

std::string ResultLine(const v1::Result& result, const Positions& positions) {
  const std::string list = PositionList(result, positions);
  return ResultHeadline(result, positions) + (list.empty() ? "" : ": ") + list;
}

std::string ResultReport(const v1::Result& result, const Positions& positions,
                         const std::string& why) {
  if (result.has_plan()) {
    return fmt::format("{}{}\n{} on map version {}", ResultHeadline(result, positions),
                       RoutesText(result.plan(), positions), FormatNanoseconds(result.compute_ns()),
                       result.map_version());
  }
  if (!result.has_path()) return ResultLine(result, positions);
  const v1::PathAnswer& path = result.path();
  std::string report = ResultHeadline(result, positions);
  if (!why.empty()) report += '\n' + why;
  if (!path.xy().empty() || !path.xyz().empty())
    report += "\npath: " + PositionList(result, positions);
  report += fmt::format("\n{}{} expanded {} in {}, after {} queued, on map version {}",
                        path.algorithm(), path.resumed() ? " resumed and" : "",
                        Count(path.expanded(), "node"), FormatNanoseconds(result.compute_ns()),
                        FormatNanoseconds(result.queue_ns()), result.map_version());
  if (path.has_trace()) {
    report +=
        fmt::format("\ntrace: {}{}; --json lists them", Count(path.trace().events_size(), "event"),
                    path.trace().truncated() ? ", cut short" : "");
  }
  return report;
}

void Tally::Add(const v1::Result& result) {
  ++results_;
  if (result.has_error() && errors_++ == 0) first_error_ = result.error();
}

absl::Status Tally::status() const {
  if (errors_ == 0) return absl::OkStatus();
  const std::string prefix =
      results_ == 1 ? "" : fmt::format("{} of {} queries failed; the first: ", errors_, results_);
  return {ToStatus(first_error_).code(), prefix + Printable(first_error_.message())};
}

v1::Result FailedResult(const absl::Status& status) {
  v1::Result result;
  *result.mutable_error() = ToError(status);
  return result;
}

}  // namespace wayline::cli
