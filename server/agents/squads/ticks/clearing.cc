#include "server/agents/squads/ticks/clearing.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "server/agents/squads/motion/pibt.h"
#include "server/agents/squads/motion/tick_table.h"

namespace wayline::server::squads {
namespace {

constexpr std::size_t kPositionsToChooseFrom = 400;
constexpr std::size_t kLongestClearing = 160;

// One of the further half of the positions around the mover. From a dead end that is outside.
Cell SomewhereElse(const Mover& mover, SplitMix& random, Effort& effort) {
  std::vector<Cell> found = {mover.start};
  absl::flat_hash_set<Cell> seen = {mover.start};
  for (std::size_t i = 0; i < found.size() && found.size() < kPositionsToChooseFrom; ++i) {
    mover.ground->ForEachMoveFrom(found[i], [&](Cell to, int, const Hop* hop) {
      const bool one_way = hop != nullptr && !mover.ground->view().Reaches(to, mover.start);
      if (!one_way && seen.insert(to).second) found.push_back(to);
    });
  }
  effort.Spend(4 * found.size());
  return found[found.size() - 1 - random.Below((found.size() + 1) / 2)];
}

}  // namespace

Manoeuvre ClearTheWay(std::span<const Mover> group, SplitMix& random, Effort& effort) {
  std::vector<Mover> movers(group.begin(), group.end());
  std::deque<TickTable> tables;
  for (Mover& mover : std::span(movers).subspan(1)) {
    mover.goal = SomewhereElse(mover, random, effort);
    mover.distances = &tables.emplace_back(*mover.ground, mover.start, mover.goal, effort);
    mover.near_enough = 0;
  }
  // Those nearest to the first are furthest out, so those behind them do the pushing.
  std::vector<int> order(movers.size());
  std::iota(order.rbegin(), order.rend(), 0);

  Pibt tick(movers, random, effort);
  Manoeuvre manoeuvre = {StartsOf(movers)};
  while (!movers[0].ArrivesAt(manoeuvre.back()[0])) {
    tick.Begin(manoeuvre.back());
    for (std::size_t i = 1; i < movers.size(); ++i) {
      if (tick.arrived(i)) movers[i].distances = nullptr;
    }
    std::stable_partition(order.begin(), order.end(),
                          [&](int mover) { return !tick.arrived(mover); });
    if (manoeuvre.size() > kLongestClearing || !tick.Finish(order)) return {};
    manoeuvre.push_back(tick.next());
  }
  return manoeuvre;
}

}  // namespace wayline::server::squads
