#include "server/agents/swarms/splicer.h"

#include <algorithm>

#include "server/agents/swarms/lines.h"

namespace wayline::server {

void Splicer::Splice(const Space& space, std::span<const Cell> other, bool other_arrives,
                     std::vector<Cell>& best) {
  // Where the two last met.
  std::size_t in_best = std::ranges::mismatch(best, other).in1 - best.begin() - 1;
  std::size_t in_other = in_best;
  spliced_.assign(best.begin(), best.begin() + in_best + 1);
  const auto append_cheaper = [&](std::span<const Cell> ours, std::span<const Cell> theirs) {
    if (!theirs.empty() && CostOfSteps(space, theirs) < CostOfSteps(space, ours)) ours = theirs;
    spliced_.insert(spliced_.end(), ours.begin() + 1, ours.end());
  };

  index_in_best_.clear();
  for (std::size_t i = in_best + 1; i < best.size(); ++i) index_in_best_[PackedCell(best[i])] = i;
  for (std::size_t i = in_other + 1; i < other.size(); ++i) {
    const auto met = index_in_best_.find(PackedCell(other[i]));
    if (met == index_in_best_.end() || met->second <= in_best) continue;
    append_cheaper(std::span(best).subspan(in_best, met->second - in_best + 1),
                   other.subspan(in_other, i - in_other + 1));
    in_best = met->second;
    in_other = i;
  }
  append_cheaper(std::span(best).subspan(in_best),
                 other_arrives ? other.subspan(in_other) : std::span<const Cell>());
  best.swap(spliced_);
}

}  // namespace wayline::server
