#include "server/agents/squads/ticks/gathering.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"

namespace wayline::server::squads {
namespace {

// How many of its own steps a unit goes on trying to get further into a gathering.
constexpr std::uint32_t kPatienceAtRim = 12;
constexpr std::uint32_t kPatienceFurtherOut = 60;

}  // namespace

Cell FreePositionNear(const Ground& ground, Cell goal, Effort& effort) {
  const MapView& view = ground.view();
  for (int ring = 1; ring <= 2 * kMaxUnitSize && effort.Spend(8 * ring); ++ring) {
    std::optional<Cell> best;
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += y == -ring || y == ring ? 1 : 2 * ring) {
        const Cell cell = goal + Cell{x, y};
        if (view.open().TestAnywhere(cell) && !ground.IsHeld(cell) &&
            view.floors().SameFloor(cell, goal) && view.Reaches(goal, cell) &&
            (!best || SquaredDistance(cell, goal) < SquaredDistance(*best, goal))) {
          best = cell;
        }
      }
    }
    if (best) return *best;
  }
  return goal;
}

void SetGatheringRadii(std::span<Mover> movers, std::span<const Record> records,
                       GoalTable::Tools tools) {
  struct Gathering {
    int units = 0;
    std::size_t quarter_cells = 0;
  };
  absl::flat_hash_map<Cell, Gathering> by_goal;
  by_goal.reserve(movers.size());  // So that its entries stay put.
  std::vector<Gathering*> gatherings;
  gatherings.reserve(movers.size());
  for (const Mover& mover : movers) {
    Gathering& gathering = *gatherings.emplace_back(&by_goal[mover.goal]);
    if (mover.idle()) continue;
    ++gathering.units;
    // Room to spare lets the last ones in, and large units pack less well.
    ForEachCovered(mover.ground->lattice(), mover.goal, mover.size(),
                   [&](Cell) { gathering.quarter_cells += mover.size() == 1 ? 5 : 6; });
  }
  for (std::size_t i = 0; i < movers.size() && !tools.effort.stopped(); ++i) {
    Mover& mover = movers[i];
    if (mover.idle()) continue;
    mover.near_enough = records[i].settles_at;
    const Gathering& gathering = *gatherings[i];
    if (gathering.units == 1) continue;
    mover.near_enough = std::max(mover.near_enough, Outlook::Of(mover).table().RadiusHolding(
                                                        gathering.quarter_cells / 4, tools));
  }
}

bool SettleBehindRivals(std::span<Mover> movers, std::span<Record> records, const Pibt& tick) {
  bool any = false;
  const int largest = std::ranges::max(movers, {}, &Mover::size).size();
  for (int i = 0; i < std::ssize(movers); ++i) {
    Mover& mover = movers[i];
    Record& record = records[i];
    if (tick.arrived(i) && record.settles_at == 0) continue;
    const Lattice& lattice = mover.ground->lattice();
    const std::uint64_t radius = mover.near_enough;
    const bool gives_up = record.settles_at > 0 || record.stalled >= kPatienceFurtherOut ||
                          (record.stalled >= kPatienceAtRim &&
                           mover.DistanceFrom(mover.start) <= radius + radius / 3);
    const auto is_rival = [&](Cell cell) {
      const int other = tick.StandingOn(cell);
      if (other == Pibt::kNobody || other == i || movers[other].idle() || !tick.arrived(other)) {
        return false;
      }
      const Mover& rival = movers[other];
      return Gap(lattice, mover.goal, mover.size(), rival.goal, rival.size()) == 0 &&
             (rival.goal != mover.goal || gives_up);
    };
    bool held_up = false;
    // A rival with another goal is met only near this one's.
    const bool near_goal =
        Gap(lattice, mover.start, mover.size(), mover.goal, mover.size()) <= largest;
    if (!mover.idle() && (near_goal || gives_up)) {
      mover.ground->ForEachMoveFrom(mover.start, [&](Cell to, int, const Hop*) {
        held_up = held_up || (mover.DistanceFrom(to) < mover.DistanceFrom(mover.start) &&
                              AnyCovered(lattice, to, mover.size(), is_rival));
      });
    }
    // It settles for as long as it is held up.
    const bool newly = held_up && !tick.arrived(i);
    record.settles_at = held_up ? mover.DistanceFrom(mover.start) : 0;
    if (newly) mover.near_enough = record.settles_at;
    any |= newly;
  }
  return any;
}

}  // namespace wayline::server::squads
