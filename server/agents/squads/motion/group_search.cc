#include "server/agents/squads/motion/group_search.h"

#include <algorithm>
#include <utility>

namespace wayline::server::squads {

Finding SearchGroup(std::span<const Mover> movers, std::int64_t work, SplitMix& random,
                    Effort& effort) {
  if (movers.size() <= 3) {
    work /= 4;
    Finding finding = SearchExactly(movers, 3 * work, effort);
    if (finding.verdict != Finding::Verdict::kOutOfWork) return finding;
  }
  return SearchLazily(movers, work, random, effort);
}

std::vector<int> GroupAround(int first, std::size_t count, std::span<const Mover> movers,
                             std::span<const Cell> formation) {
  const Ground& ground = *movers[first].ground;
  const Cell centre = formation[first];
  std::vector<std::pair<int, int>> by_gap;
  for (int i = 0; i < std::ssize(movers); ++i) {
    const Cell cell = formation[i];
    if (i == first || (movers[i].ground == &ground && !ground.view().Reaches(centre, cell)))
      continue;
    const bool linked = ground.space().HopBetween(centre, cell) != nullptr;
    by_gap.emplace_back(
        linked ? 1 : Gap(ground.lattice(), centre, ground.size(), cell, movers[i].size()), i);
  }
  const auto last = by_gap.begin() + std::min(count - 1, by_gap.size());
  std::partial_sort(by_gap.begin(), last, by_gap.end());
  std::vector<int> group = {first};
  for (auto near = by_gap.begin(); near != last; ++near) group.push_back(near->second);
  return group;
}

}  // namespace wayline::server::squads
