#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/agents/squads/unit.h"

namespace wayline::server::squads {

// Refuses what is past the limits of unit.h.
absl::Status CheckLimits(UnitKinds kinds, std::span<const GridUnit> units);

// A query's units, sorted into those that can move and those that the others must go round.
class Roster {
 public:
  enum class Ids : std::uint8_t { kIgnored, kUnique };

  // There must be a unit, and CheckLimits must have passed. It is unfinished if the effort stops.
  Roster(UnitKinds kinds, std::span<const GridUnit> units, Ids ids, Effort& effort);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  // In the query's order. All are idle until the caller gives them distances.
  std::vector<Mover>& movers() { return movers_; }
  // By unit. Of goals, it has what the map alone shows.
  std::vector<UnitProblem>& problems() { return problems_; }
  bool HasGoal(const Mover& mover) const {
    return units_[mover.unit].goal && problems_[mover.unit] == UnitProblem::kNone;
  }
  // A hash of where the units that will not move stand.
  std::uint64_t held_digest() const { return held_digest_; }

 private:
  void Hold(Cell position, int size);

  std::span<const GridUnit> units_;
  Effort& effort_;
  PagedGrid<std::uint8_t> held_cells_;
  std::vector<Ground> grounds_;  // By kind.
  std::vector<Mover> movers_;
  std::vector<UnitProblem> problems_;
  std::uint64_t held_digest_ = 0;
};

}  // namespace wayline::server::squads
