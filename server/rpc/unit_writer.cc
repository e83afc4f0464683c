#include "server/rpc/unit_writer.h"

#include "server/rpc/convert.h"

namespace wayline::server {
namespace {

static_assert(static_cast<int>(UnitProblem::kOutOfBounds) == v1::UNIT_REASON_OUT_OF_BOUNDS &&
              static_cast<int>(UnitProblem::kRepeatedId) == v1::UNIT_REASON_REPEATED_ID &&
              static_cast<int>(UnitProblem::kGoalTaken) == v1::UNIT_REASON_GOAL_TAKEN);
static_assert(static_cast<int>(DiscState::kMoving) == v1::DISC_STATE_MOVING &&
              static_cast<int>(DiscState::kAtLink) == v1::DISC_STATE_AT_LINK);

using Faults = google::protobuf::RepeatedPtrField<v1::UnitFault>;

void AddFault(std::size_t unit, v1::UnitReason reason, Faults& faults) {
  if (reason == v1::UNIT_REASON_UNSPECIFIED) return;
  v1::UnitFault& fault = *faults.Add();
  fault.set_unit(unit);
  fault.set_reason(reason);
}

void AddFaults(const std::vector<UnitProblem>& problems, Faults& faults) {
  for (std::size_t unit = 0; unit < problems.size(); ++unit) {
    AddFault(unit, static_cast<v1::UnitReason>(problems[unit]), faults);
  }
}

void WriteUnitLink(std::size_t unit, const Link& link, int tick, v1::UnitLink& out) {
  out.set_unit(unit);
  out.set_name(link.name);
  out.set_tick(tick);
}

v1::UnitReason ReasonToProto(DiscFault fault) {
  switch (fault) {
    case DiscFault::kNone:
      break;
    case DiscFault::kBadNumber:
      return v1::UNIT_REASON_BAD_NUMBER;
    case DiscFault::kRepeatedId:
      return v1::UNIT_REASON_REPEATED_ID;
    case DiscFault::kOutOfBounds:
      return v1::UNIT_REASON_OUT_OF_BOUNDS;
    case DiscFault::kGoalOutOfBounds:
      return v1::UNIT_REASON_GOAL_OUT_OF_BOUNDS;
    case DiscFault::kStartBlocked:
      return v1::UNIT_REASON_START_BLOCKED;
    case DiscFault::kGoalBlocked:
      return v1::UNIT_REASON_GOAL_BLOCKED;
    case DiscFault::kUnreachable:
      return v1::UNIT_REASON_UNREACHABLE;
    case DiscFault::kOverlapping:
      return v1::UNIT_REASON_OVERLAPS;
  }
  return v1::UNIT_REASON_UNSPECIFIED;
}

void WriteCrossing(const CrowdCrossing& crossing, bool on_mesh, v1::CrowdLink& out) {
  out.set_unit(crossing.unit);
  out.set_name(crossing.link);
  const auto& [at, level] = crossing.exit;
  if (on_mesh) {
    out.mutable_mesh_exit()->set_x(at.x);
    out.mutable_mesh_exit()->set_y(level);
    out.mutable_mesh_exit()->set_z(at.y);
  } else {
    out.mutable_exit()->set_x(at.x);
    out.mutable_exit()->set_y(at.y);
    out.set_exit_floor(static_cast<int>(level));
  }
}

}  // namespace

void ToProto(const SquadAnswer& answer, const Floors& floors, v1::SquadAnswer& out) {
  AppendPlaces(floors, answer.cells, out);
  AddFaults(answer.problems, *out.mutable_faults());
  for (std::size_t unit = 0; unit < answer.links.size(); ++unit) {
    if (const Link* link = answer.links[unit]) WriteUnitLink(unit, *link, 0, *out.add_links());
  }
  out.set_resumed(answer.resumed);
}

void ToProto(const PlanAnswer& answer, const Floors& floors, v1::PlanAnswer& out) {
  out.set_outcome(answer.outcome == Outcome::kFound       ? v1::PLAN_OUTCOME_FOUND
                  : answer.reason == Reason::kUnreachable ? v1::PLAN_OUTCOME_IMPOSSIBLE
                                                          : v1::PLAN_OUTCOME_OUT_OF_BUDGET);
  for (const std::vector<Cell>& path : answer.paths) {
    out.add_arrival_ticks(path.size() - 1);
    AppendPlaces(floors, path, out);
  }
  AddFaults(answer.problems, *out.mutable_faults());
  for (const PlanLink& use : answer.links) {
    WriteUnitLink(use.unit, *use.link, use.tick, *out.add_links());
  }
  out.set_sum_of_ticks(answer.sum_of_ticks);
  out.set_lower_bound(answer.lower_bound);
  out.set_optimal(answer.optimal);
}

void ToProto(const CrowdAnswer& answer, bool on_mesh, v1::CrowdAnswer& out) {
  out.mutable_velocities()->Reserve(2 * static_cast<int>(answer.moves.size()));
  for (std::size_t unit = 0; unit < answer.moves.size(); ++unit) {
    const DiscMove& move = answer.moves[unit];
    out.add_velocities(move.velocity.x);
    out.add_velocities(move.velocity.y);
    out.add_states(static_cast<v1::DiscState>(move.state));
    if (on_mesh) out.add_heights(move.level);
    AddFault(unit, ReasonToProto(move.fault), *out.mutable_faults());
  }
  for (const CrowdCrossing& crossing : answer.crossings) {
    WriteCrossing(crossing, on_mesh, *out.add_links());
  }
  out.set_resumed(answer.resumed);
}

}  // namespace wayline::server
