#include "server/spaces/reachability.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "server/spaces/disjoint_sets.h"

namespace wayline::server {
namespace {

std::uint64_t NextSerial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

struct Reachability::Flood {
  std::uint64_t serial = 0;
  Island source = 0;
  std::vector<bool> reached;  // By island.
};

Reachability::Reachability(const Passability& passability, const Links& links,
                           const Profile& profile, const Reachability* earlier)
    : serial_(NextSerial()),
      hops_(earlier != nullptr && earlier->hops_->AreOf(links)
                ? earlier->hops_
                : std::make_shared<const Hops>(links, profile)) {
  DisjointSets joined;
  const auto island_of = [&](Regions::Id region) {
    const auto [entry, is_new] = islands_.try_emplace(region, joined.size());
    if (is_new) joined.Add(1);
    return entry->second;
  };
  std::vector<std::pair<Island, Island>> one_way;
  for (const Hop& hop : hops_->all()) {
    if (!passability.rows().Test(hop.from) || !passability.rows().Test(hop.to)) continue;
    const Regions::Id from = passability.regions().Of(hop.from);
    const Regions::Id to = passability.regions().Of(hop.to);
    if (from == to) continue;
    const std::pair ends = {island_of(from), island_of(to)};
    if (hop.link->two_way) {
      joined.Unite(ends.first, ends.second);
    } else {
      one_way.push_back(ends);
    }
  }

  const std::vector<Island> roots = std::move(joined).Roots();
  for (auto& [region, island] : islands_) island = roots[island];
  for (auto& [from, to] : one_way) {
    from = roots[from];
    to = roots[to];
  }
  std::ranges::sort(one_way);
  one_way.erase(std::unique(one_way.begin(), one_way.end()), one_way.end());
  first_exit_.resize(roots.size() + 1);
  for (const auto& [from, to] : one_way) {
    ++first_exit_[from + 1];
    exits_.push_back(to);
  }
  std::partial_sum(first_exit_.begin(), first_exit_.end(), first_exit_.begin());
}

bool Reachability::Leads(Regions::Id from, Regions::Id to) const {
  const auto source = islands_.find(from);
  const auto target = islands_.find(to);
  if (source == islands_.end() || target == islands_.end()) return false;
  if (source->second == target->second) return true;

  thread_local Flood flood;
  if (flood.serial != serial_ || flood.source != source->second) {
    flood.serial = 0;  // In case memory runs out halfway.
    flood.source = source->second;
    Spread(flood);
    flood.serial = serial_;
  }
  return flood.reached[target->second];
}

void Reachability::Spread(Flood& flood) const {
  flood.reached.assign(first_exit_.size(), false);
  for (std::vector<Island> stack = {flood.source}; !stack.empty();) {
    const Island island = stack.back();
    stack.pop_back();
    for (std::uint32_t i = first_exit_[island]; i < first_exit_[island + 1]; ++i) {
      if (flood.reached[exits_[i]]) continue;
      flood.reached[exits_[i]] = true;
      stack.push_back(exits_[i]);
    }
  }
}

std::size_t Reachability::bytes() const {
  // Shared hops are counted each time, since any of their holders may be the last.
  return hops_->bytes() + islands_.capacity() * (sizeof(*islands_.begin()) + 1) +
         (first_exit_.capacity() + exits_.capacity()) * sizeof(Island);
}

}  // namespace wayline::server
