#include "server/agents/squads/plans/first_plan.h"

#include <algorithm>

#include "server/agents/squads/plans/rehearsal.h"

namespace wayline::server::squads {
namespace {

using Verdict = Finding::Verdict;

// Minutes of work, so that a query with no budget of time ends too.
constexpr std::int64_t kMostWorkOfSearch = std::int64_t{1} << 31;

// Searches groups around one mover that `closest` leaves short of its goal. A group's verdict holds
// for all if it is kImpossible, or if the group is all.
Finding SearchAroundStraggler(std::span<const Mover> movers, const Formation& closest,
                              std::int64_t work, SplitMix& random, Effort& effort) {
  std::vector<int> stragglers;
  for (int i = 0; i < std::ssize(movers); ++i) {
    if (!movers[i].ArrivesAt(closest[i])) stragglers.push_back(i);
  }
  const int straggler = stragglers[random.Below(stragglers.size())];
  std::size_t searched = 0;
  for (const std::size_t size : {2, 3, 4, 6, 16}) {
    std::vector<int> members = GroupAround(straggler, size, movers, closest);
    if (std::exchange(searched, members.size()) == members.size()) break;
    std::ranges::sort(members);
    std::vector<Mover> group;
    group.reserve(members.size());
    for (const int member : members) group.push_back(movers[member]);
    const bool all = group.size() == movers.size();
    Finding finding = all && group.size() <= kMostForExactSearch
                          ? SearchExactly(group, work, effort)
                          : SearchGroup(group, work / 4, random, effort);
    if (finding.verdict == Verdict::kImpossible || (all && finding.verdict == Verdict::kFound)) {
      return finding;
    }
  }
  return {};
}

}  // namespace

std::int64_t WorkOfPlainSearch(std::span<const Mover> movers, std::span<const int> lone_ticks) {
  std::int64_t cells = 0;
  for (const Mover& mover : movers) cells += mover.size() * mover.size();
  return 16 * cells * (std::ranges::max(lone_ticks) + 64);
}

Finding FindFirstPlan(UnitKinds kinds, std::span<const GridUnit> units,
                      std::span<const Mover> movers, std::span<const int> lone_ticks,
                      SplitMix& random, Effort& effort) {
  const std::int64_t plain = WorkOfPlainSearch(movers, lone_ticks);
  for (std::int64_t work = 4 * plain;; work += work / 2) {
    Finding finding = SearchLazily(movers, work, random, effort);
    if (finding.verdict == Verdict::kFound || finding.verdict == Verdict::kImpossible ||
        effort.stopped()) {
      return finding;
    }
    Finding of_few = SearchAroundStraggler(movers, finding.closest, work / 2, random, effort);
    if (of_few.verdict != Verdict::kOutOfWork) return of_few;
    Finding rehearsed = Rehearse(kinds, units, movers, 2 * work, random, effort);
    if (rehearsed.verdict == Verdict::kFound) return rehearsed;
    if (finding.verdict == Verdict::kOutOfRoom || work > kMostWorkOfSearch) return finding;
  }
}

}  // namespace wayline::server::squads
