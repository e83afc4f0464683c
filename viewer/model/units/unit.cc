#include "viewer/model/units/unit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/model/describe.h"
#include "viewer/model/request_cells.h"
#include "wayline/mesh_data.h"
#include "wayline/results.h"
#include "wayline/units.h"

namespace wayline::viewer {
namespace {

// `Wire` is a SquadUnit or a PlanUnit.
template <typename Wire>
Wire OnCells(const Unit& unit, const Grid& grid) {
  Wire wire;
  wire.cell = grid.CellOfUnit(unit.at, unit.size);
  if (unit.goal) wire.goal = grid.CellOfUnit(*unit.goal, unit.size);
  wire.size_cells = unit.size;
  wire.fixed = unit.speed == 0;
  return wire;
}

Unit::State StateOf(bool fixed, bool has_goal, bool arrived) {
  if (fixed) return Unit::State::kFixed;
  if (!has_goal) return Unit::State::kIdle;
  return arrived ? Unit::State::kArrived : Unit::State::kMoving;
}

template <typename Wire>
Unit FromCells(const Wire& wire, Cell next, const v1::Group& request, const v1::GridUnits& all,
               const Grid& grid) {
  const bool own_profile = wire.profile > 0 && std::int64_t{wire.profile} <= all.profiles_size();
  const v1::Profile& profile = own_profile ? all.profiles(wire.profile - 1) : request.profile();
  Unit unit;
  unit.size = UnitSize(wire.size_cells > 0 ? wire.size_cells : profile.size_cells());
  unit.from = grid.CenterOf(wire.cell, unit.size);
  unit.at = grid.CenterOf(next, unit.size);
  if (wire.goal) unit.goal = grid.CenterOf(*wire.goal, unit.size);
  unit.state = StateOf(wire.fixed, wire.goal.has_value(), wire.goal == next);
  return unit;
}

Point PlaceOf(const CrowdUnit& disc) { return {disc.position.x, disc.position.y, disc.floor}; }
Point PlaceOf(const MeshCrowdUnit& disc) { return ToPoint(disc.position); }
Point GoalOf(const CrowdUnit& disc) { return {disc.goal->x, disc.goal->y, disc.goal_floor}; }
Point GoalOf(const MeshCrowdUnit& disc) { return ToPoint(*disc.goal); }

template <typename Disc>
std::vector<Unit> FromDiscs(const std::vector<Disc>& before, const v1::CrowdAnswer& answer,
                            double seconds) {
  std::vector<Disc> after = before;
  if (answer.states_size() == std::ssize(before)) MoveUnits(after, answer, seconds);
  std::vector<Unit> units;
  for (int i = 0; i < std::ssize(before); ++i) {
    const Disc& disc = after[i];
    Unit& unit = units.emplace_back();
    unit.id = disc.id;
    unit.at = PlaceOf(disc);
    unit.from = PlaceOf(before[i]);
    if (disc.goal) unit.goal = GoalOf(disc);
    unit.on_cells = false;
    unit.radius = std::isfinite(disc.radius) ? disc.radius : 0;
    unit.velocity = disc.velocity;
    unit.state = StateOf(disc.max_speed == 0, disc.goal.has_value(),
                         i < answer.states_size() && answer.states(i) == v1::DISC_STATE_ARRIVED);
  }
  return units;
}

template <typename Answer>
void NoteFaults(const Answer& answer, std::vector<Unit>& units) {
  for (const v1::UnitFault& fault : answer.faults()) {
    if (fault.unit() >= units.size()) continue;
    units[fault.unit()].fault = fault.reason();
    units[fault.unit()].state = Unit::State::kFailed;
  }
}

template <typename Answer>
void NoteLinks(const Answer& answer, std::vector<Unit>& units) {
  for (const auto& link : answer.links()) {
    if (link.unit() < units.size()) units[link.unit()].from = units[link.unit()].at;
  }
}

}  // namespace

std::string DescribeUnit(const Unit& unit) {
  static constexpr std::array kStates = {"moving", "arrived",  "idle",
                                         "fixed",  "part way", "failed"};
  return fmt::format(
      "unit {}: {}, {}", unit.id,
      unit.on_cells ? fmt::format("size {}", unit.size) : fmt::format("radius {:.3g}", unit.radius),
      unit.fault != v1::UNIT_REASON_UNSPECIFIED ? InWords(wayline::NameOf(unit.fault))
                                                : kStates[static_cast<int>(unit.state)]);
}

void AddSquadOf(v1::Group& group, const Grid& grid, std::span<const Unit> units,
                const std::string& seeker, double seconds) {
  std::vector<SquadUnit> squad;
  for (const Unit& unit : units) {
    SquadUnit& wire = squad.emplace_back(OnCells<SquadUnit>(unit, grid));
    wire.id = unit.id;
    wire.priority = unit.priority;
    if (!wire.fixed)
      wire.ticks_per_step = std::clamp(std::round(1 / (unit.speed * seconds)), 1.0, 1e3);
  }
  AddSquad(group, seeker, squad);
}

void AddPlanOf(v1::Group& group, const Grid& grid, std::span<const Unit> units,
               std::chrono::milliseconds budget) {
  std::vector<PlanUnit> plan;
  for (const Unit& unit : units) plan.push_back(OnCells<PlanUnit>(unit, grid));
  AddPlan(group, plan, budget);
}

void AddCrowdOf(v1::Group& group, const v1::Layout& layout, std::span<const Unit> units,
                const std::string& seeker, double seconds) {
  std::vector<CrowdUnit> on_grid;
  std::vector<MeshCrowdUnit> on_mesh;
  for (const Unit& unit : units) {
    const auto fill = [&](auto& disc, auto position_of) {
      disc.id = unit.id;
      disc.position = position_of(unit.at);
      if (unit.goal) disc.goal = position_of(*unit.goal);
      disc.velocity = unit.velocity;
      disc.radius = unit.radius;
      disc.max_speed = unit.speed;
      disc.priority = unit.priority;
    };
    if (IsMesh(layout)) {
      fill(on_mesh.emplace_back(), InWorld);
    } else {
      fill(on_grid.emplace_back(), [](Point point) { return Vector2{point.x, point.y}; });
      on_grid.back().floor = unit.at.floor;
      on_grid.back().goal_floor = unit.goal.value_or(unit.at).floor;
    }
  }
  if (IsMesh(layout)) {
    AddMeshCrowd(group, seeker, seconds, on_mesh);
  } else {
    AddCrowd(group, seeker, seconds, on_grid);
  }
}

std::vector<Unit> UnitsAfter(const v1::Group& request, const v1::Result& result, const Grid& grid) {
  const v1::Query& query = QueryOf(request);
  std::vector<Unit> units;
  if (query.has_crowd()) {
    const v1::CrowdQuery& crowd = query.crowd();
    units = crowd.xyz().empty() ? FromDiscs(UnitsOf(crowd), result.crowd(), crowd.seconds())
                                : FromDiscs(MeshUnitsOf(crowd), result.crowd(), crowd.seconds());
    NoteLinks(result.crowd(), units);
    NoteFaults(result.crowd(), units);
  } else if (query.has_squad()) {
    const std::vector<Cell> cells = CellsOf(result.squad());
    for (const SquadUnit& wire : UnitsOf(query.squad())) {
      const Cell next = units.size() < cells.size() ? cells[units.size()] : wire.cell;
      units.push_back(FromCells(wire, next, request, query.squad().units(), grid));
      units.back().id = wire.id;
    }
    NoteLinks(result.squad(), units);
    NoteFaults(result.squad(), units);
  } else {
    for (const PlanUnit& wire : UnitsOf(query.plan())) {
      units.push_back(FromCells(wire, wire.cell, request, query.plan().units(), grid));
      units.back().id = units.size() - 1;
    }
    NoteFaults(result.plan(), units);
  }
  return units;
}

Routes::Routes(const v1::PlanAnswer& plan, std::span<const Unit> units, const Grid& grid) {
  const std::vector<std::vector<Cell>> routes = RoutesOf(plan);
  for (std::size_t i = 0; i < std::min(routes.size(), units.size()); ++i) {
    routes_.push_back(grid.CentersOf(routes[i], units[i].size));
    ticks_ = std::max(ticks_, static_cast<int>(routes[i].size()) - 1);
  }
  for (const v1::UnitLink& link : plan.links()) hops_.emplace(link.unit(), link.tick() + 1);
}

void Routes::Show(int tick, std::span<Unit> units) const {
  for (std::size_t i = 0; i < std::min(routes_.size(), units.size()); ++i) {
    const std::vector<Point>& route = routes_[i];
    if (route.empty()) continue;
    const int last = static_cast<int>(route.size()) - 1;
    Unit& unit = units[i];
    unit.at = route[std::clamp(tick, 0, last)];
    unit.from = hops_.contains({i, tick}) ? unit.at : route[std::clamp(tick - 1, 0, last)];
    if (unit.state == Unit::State::kMoving || unit.state == Unit::State::kArrived) {
      unit.state = tick >= last ? Unit::State::kArrived : Unit::State::kMoving;
    }
  }
}

PathShape Routes::Ahead(std::size_t unit, int tick) const {
  if (unit >= routes_.size() || tick >= std::ssize(routes_[unit])) return {};
  PathShape::Links links;
  for (auto hop = hops_.upper_bound({unit, tick}); hop != hops_.end() && hop->first == unit;
       ++hop) {
    links.Add()->set_index(hop->second - 1 - tick);
  }
  return PathShape::Of(std::span(routes_[unit]).subspan(tick), links);
}

}  // namespace wayline::viewer
