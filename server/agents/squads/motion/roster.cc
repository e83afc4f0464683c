#include "server/agents/squads/motion/roster.h"

#include <fmt/core.h>

#include "absl/container/flat_hash_set.h"
#include "server/search/split_mix.h"

namespace wayline::server::squads {
namespace {

// Whether a unit there could cover a cell of the sheet.
bool IsNearSheet(const MapView& view, Cell position) {
  constexpr int kReach = kMaxUnitSize;
  return position.x > -kReach && position.y > -kReach && position.x < view.width() + kReach &&
         position.y < view.height() + kReach;
}

// Calls visit(cell) for the cells of its own floor that a unit covers, wherever it stands.
template <typename Visit>
void ForEachCoveredOnMap(const MapView& view, Cell position, int size, Visit visit) {
  if (!IsNearSheet(view, position)) return;
  ForEachCovered(view.lattice(), position, size, [&](Cell cell) {
    if (view.Contains(cell) && view.floors().SameFloor(cell, position)) visit(cell);
  });
}

UnitProblem ProblemOfGoal(const MapView& view, Cell start, Cell goal) {
  if (!view.floors().OnAFloor(goal)) return UnitProblem::kGoalOutOfBounds;
  if (!view.open().Test(goal)) return UnitProblem::kGoalBlocked;
  return view.Reaches(start, goal) ? UnitProblem::kNone : UnitProblem::kUnreachable;
}

}  // namespace

absl::Status CheckLimits(UnitKinds kinds, std::span<const GridUnit> units) {
  if (units.size() > kMaxGridUnits) {
    return absl::InvalidArgumentError(
        fmt::format("there are {} units, but the limit is {}", units.size(), kMaxGridUnits));
  }
  if (kinds.size() > kMaxUnitKinds) {
    return absl::InvalidArgumentError(
        fmt::format("the units have {} pairs of a profile and a size, but the limit is {}",
                    kinds.size(), kMaxUnitKinds));
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    const GridUnit& unit = units[i];
    if (unit.kind < 0 || static_cast<std::size_t>(unit.kind) >= kinds.size()) {
      return absl::InvalidArgumentError(
          fmt::format("unit {} is of kind {}, but there are {} kinds", i, unit.kind, kinds.size()));
    }
    if (unit.ticks_per_step < 1 || unit.ticks_per_step > kMaxTicksPerStep) {
      return absl::InvalidArgumentError(
          fmt::format("unit {} has {} ticks per step, but must have 1 to {}", i,
                      unit.ticks_per_step, kMaxTicksPerStep));
    }
  }
  return absl::OkStatus();
}

Roster::Roster(UnitKinds kinds, std::span<const GridUnit> units, Ids ids, Effort& effort)
    : units_(units),
      effort_(effort),
      held_cells_(kinds[0]->width(), kinds[0]->height()),
      problems_(units.size()) {
  grounds_.reserve(kinds.size());
  for (const MapView* view : kinds) grounds_.emplace_back(*view, held_cells_);
  movers_.reserve(units.size());
  PagedGrid<std::uint8_t> covered(kinds[0]->width(), kinds[0]->height());
  Booking booking(effort);
  absl::flat_hash_set<std::uint64_t> seen_ids(ids == Ids::kUnique ? units.size() : 0);

  for (std::size_t i = 0; i < units.size(); ++i) {
    const GridUnit& unit = units[i];
    const MapView& view = *kinds[unit.kind];
    const int size = view.unit_size();
    if (!effort.Spend(size * size) || !booking.Cover(covered.bytes())) return;
    bool overlaps = false;
    ForEachCoveredOnMap(view, unit.cell, size,
                        [&](Cell cell) { overlaps |= std::exchange(covered[cell], 1) != 0; });
    const bool repeated = ids == Ids::kUnique && !seen_ids.insert(unit.id).second;

    UnitProblem& problem = problems_[i];
    if (!view.floors().OnAFloor(unit.cell)) {
      problem = UnitProblem::kOutOfBounds;
    } else if (!view.open().Test(unit.cell)) {
      problem = UnitProblem::kStartBlocked;
    } else if (overlaps) {
      problem = UnitProblem::kOverlaps;
    } else if (repeated) {
      problem = UnitProblem::kRepeatedId;
    }
    if (unit.fixed || problem != UnitProblem::kNone) {
      Hold(unit.cell, size);
      continue;
    }
    if (unit.goal) problem = ProblemOfGoal(view, unit.cell, *unit.goal);
    movers_.push_back({.unit = static_cast<int>(i),
                       .ground = &grounds_[unit.kind],
                       .start = unit.cell,
                       .goal = HasGoal({.unit = static_cast<int>(i)}) ? *unit.goal : unit.cell});
  }
}

void Roster::Hold(Cell position, int size) {
  const MapView& view = grounds_[0].view();
  if (!IsNearSheet(view, position)) return;
  std::size_t grown = -held_cells_.bytes();
  ForEachCoveredOnMap(view, position, size, [&](Cell cell) { held_cells_[cell] = 1; });
  grown += held_cells_.bytes();
  for (Ground& ground : grounds_) {
    grown -= ground.bytes();
    ground.Hold(position, size);
    grown += ground.bytes();
    effort_.Spend((size + ground.size()) * (size + ground.size()));
  }
  effort_.Reserve(grown);
  const std::uint64_t place = PackedCell(position + Cell{kMaxUnitSize, kMaxUnitSize}).bits();
  held_digest_ += SplitMix(place << 8 | size).Next();
}

}  // namespace wayline::server::squads
