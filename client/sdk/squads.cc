// The squads and plans of units.h.
#include <algorithm>
#include <limits>
#include <string>

#include "client/sdk/unit_lists.h"
#include "wayline/units.h"

namespace wayline {
namespace {

using internal::EntryAt;
using internal::FillList;
using internal::FillOptionalList;

template <typename Unit>
void PackGridUnits(std::span<const Unit> units, std::span<const v1::Profile> profiles,
                   v1::GridUnits& packed) {
  std::vector<Cell> cells;
  std::vector<Cell> goals;
  for (const Unit& unit : units) {
    cells.push_back(unit.cell);
    goals.push_back(unit.goal.value_or(Cell()));
  }
  AppendCells(packed.mutable_xy(), packed.mutable_floors(), cells);
  AppendCells(packed.mutable_goals_xy(), packed.mutable_goals_floors(), goals);
  FillOptionalList(packed.mutable_idle(), units, [](const Unit& unit) { return !unit.goal; });
  FillOptionalList(packed.mutable_fixed(), units, &Unit::fixed);
  FillOptionalList(packed.mutable_sizes_cells(), units, &Unit::size_cells);
  FillOptionalList(packed.mutable_profile_numbers(), units, &Unit::profile);
  packed.mutable_profiles()->Add(profiles.begin(), profiles.end());
}

template <typename Unit>
std::vector<Unit> UnpackGridUnits(const v1::GridUnits& packed) {
  const std::vector<Cell> cells = UnpackCells(packed.xy(), packed.floors());
  const std::vector<Cell> goals = UnpackCells(packed.goals_xy(), packed.goals_floors());
  std::vector<Unit> units(cells.size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i].cell = cells[i];
    if (i < goals.size() && !EntryAt(packed.idle(), i)) units[i].goal = goals[i];
    units[i].size_cells = EntryAt(packed.sizes_cells(), i);
    units[i].profile = EntryAt(packed.profile_numbers(), i);
    units[i].fixed = EntryAt(packed.fixed(), i);
  }
  return units;
}

}  // namespace

v1::Query& AddSquad(v1::Group& group, std::string_view seeker, std::span<const SquadUnit> units,
                    std::span<const v1::Profile> profiles) {
  v1::Query& query = *group.add_queries();
  query.set_seeker(std::string(seeker));
  v1::SquadQuery& squad = *query.mutable_squad();
  PackGridUnits(units, profiles, *squad.mutable_units());
  FillList(squad.mutable_ids(), units, &SquadUnit::id);
  FillOptionalList(squad.mutable_ticks_per_step(), units, &SquadUnit::ticks_per_step, 1U);
  FillOptionalList(squad.mutable_priorities(), units, &SquadUnit::priority);
  return query;
}

v1::Query& AddPlan(v1::Group& group, std::span<const PlanUnit> units,
                   std::chrono::milliseconds budget, std::span<const v1::Profile> profiles) {
  v1::Query& query = *group.add_queries();
  PackGridUnits(units, profiles, *query.mutable_plan()->mutable_units());
  // A deadline that has passed must not turn into "no budget".
  const std::int64_t least = budget.count() == 0 ? 0 : 1;
  query.mutable_plan()->set_budget_ms(
      std::clamp<std::int64_t>(budget.count(), least, std::numeric_limits<std::uint32_t>::max()));
  return query;
}

std::vector<std::vector<Cell>> RoutesOf(const v1::PlanAnswer& plan) {
  const std::vector<Cell> cells = UnpackCells(plan.xy(), plan.floors());
  std::span rest = cells;
  std::vector<std::vector<Cell>> routes;
  for (const std::size_t arrival : plan.arrival_ticks()) {
    const std::span route = rest.first(std::min(arrival + 1, rest.size()));
    routes.emplace_back(route.begin(), route.end());
    rest = rest.subspan(route.size());
  }
  return routes;
}

std::vector<SquadUnit> UnitsOf(const v1::SquadQuery& squad) {
  std::vector<SquadUnit> units = UnpackGridUnits<SquadUnit>(squad.units());
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i].id = EntryAt(squad.ids(), i);
    units[i].ticks_per_step = std::max(EntryAt(squad.ticks_per_step(), i), 1U);
    units[i].priority = EntryAt(squad.priorities(), i);
  }
  return units;
}

std::vector<PlanUnit> UnitsOf(const v1::PlanQuery& plan) {
  return UnpackGridUnits<PlanUnit>(plan.units());
}

}  // namespace wayline
