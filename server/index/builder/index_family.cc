#include "server/index/builder/index_family.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "server/index/builder/demand.h"
#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {
namespace {

IndexPtr BasisIn(const IndexesPtr& indexes, std::size_t tier) {
  if (!indexes) return nullptr;
  const Tier& found = indexes->tiers[tier];
  return found.index ? found.index : found.basis;
}

bool HasComeFurther(const Tier& tier, const Tier& stored, bool fresher) {
  if (stored.index && !tier.index) return false;
  if (fresher) return true;
  return tier.state > stored.state || (tier.index && !stored.index);
}

}  // namespace

Profile IndexedProfile(const MapView& view) {
  Profile profile = view.profile();
  profile.see_through.clear();
  if (view.snapshot()->content->links().empty()) {
    profile.takes_links = true;
    profile.without_link_kinds.clear();
  }
  return profile;
}

std::string IndexKey(const MapView& view) {
  const MapContent& content = *view.snapshot()->content;
  const Profile& profile = view.profile();
  std::string key = kDefaultIndexKey;
  if (profile.size != 1 || profile.diagonal != Diagonal::kStrict) {
    key += fmt::format(" size {} rule {}", profile.size, static_cast<int>(profile.diagonal));
  }
  for (int id = 0; !profile.costs.empty() && id < content.legend().size(); ++id) {
    const Terrain& terrain = content.legend()[id];
    const double cost = view.CostOf(id);
    if (terrain.blocked ? std::isfinite(cost) : cost != terrain.cost) {
      key += fmt::format(" {}={}", id, cost);
    }
  }
  if (profile.wall_cost > 0)
    key += fmt::format(" walls {} {}", profile.wall_cost, profile.wall_distance);
  if (profile.pay_dearest && profile.size > 1) key += " dearest";
  if (content.links().empty()) return key;
  if (!profile.takes_links) return key + " on foot";
  return profile.without_link_kinds.empty() ? key : key + " by " + Hops::KeyOf(profile);
}

// A mesh's index knows lengths, so costs matter to it only for what they make a link worth.
std::string IndexKey(const MeshView& view) {
  const Legend& legend = view.content().legend();
  std::string key = kDefaultIndexKey;
  bool repriced = false;
  for (int id = 0; !view.profile().costs.empty() && id < legend.size(); ++id) {
    const bool open = view.open_terrains()[id];
    if (open == legend[id].blocked) key += fmt::format(" {}={}", id, open);
    repriced |= open && view.CostOf(id) != legend[id].cost;
  }
  if (view.content().links().empty()) return key;
  if (!view.profile().takes_links) return key + " on foot";
  if (repriced) key += fmt::format(" from {}", view.cheapest_cost());
  return view.profile().without_link_kinds.empty() ? key : key + " by " + view.movement_key();
}

std::shared_ptr<const IndexFamily> IndexFamily::Of(const AnyContent& content) {
  return content.family().GetOrBuild<IndexFamily>(
      "family", [](const IndexFamily*) { return std::make_shared<const IndexFamily>(); });
}

IndexesPtr IndexFamily::FindOrFollow(const MapView& view, bool fork, const std::string& key,
                                     const Indexes& untried) {
  const AnyContent content = AnyContent::Of(*view.snapshot());
  IndexesPtr stored = content.derived().Find<Indexes>(key);
  const Indexes& known = stored ? *stored : untried;
  std::optional<Indexes> followed;
  for (std::size_t i = 0; i < known.tiers.size(); ++i) {
    const Tier& tier = known.tiers[i];
    if (!tier.can_follow() || tier.state != Tier::State::kUntried) continue;
    IndexPtr basis = BasisIn(content.derived().FindEarlier<Indexes>(key), i);
    if (!basis) basis = BasisIn(content.family().Find<Indexes>(key), i);
    if (!basis) continue;
    if (!followed) followed = known;
    followed->Follow(i, view, basis);
  }
  return followed ? Of(content)->Publish(content, fork, key, *followed) : stored;
}

IndexesPtr IndexFamily::Publish(const AnyContent& content, bool fork, const std::string& key,
                                const Indexes& from, std::optional<std::size_t> fresher) const {
  // What is replaced may be large, and is freed once the lock has been let go.
  IndexesPtr stored;
  IndexesPtr stored_bases;
  const std::lock_guard lock(mutex_);
  stored = content.derived().Find<Indexes>(key);
  stored_bases = content.family().Find<Indexes>(key);
  const auto merged = std::make_shared<Indexes>(stored ? *stored : from);
  const auto bases = std::make_shared<Indexes>(stored_bases ? *stored_bases : from);
  Record& record = RecordOf(key);
  record.tiers.resize(from.tiers.size());

  for (std::size_t i = 0; i < from.tiers.size(); ++i) {
    const Tier& tier = from.tiers[i];
    if (!stored_bases) bases->tiers[i] = {tier.accelerator};
    if (stored && !HasComeFurther(tier, stored->tiers[i], i == fresher)) continue;
    merged->tiers[i] = tier;
    if (tier.state == Tier::State::kOverBudget) record.tiers[i].gave_up = true;
    if (!tier.index) continue;
    // A template's index is nearer to all of its forks than theirs are to each other.
    if (!fork || record.tiers[i].index.expired()) record.tiers[i] = {tier.index};
    if (tier.can_follow() && (!fork || !bases->tiers[i].index)) {
      bases->tiers[i] = tier;
    }
  }
  content.derived().Put(key, merged);
  if (bases->Best() != nullptr) content.family().Put(key, bases);
  return merged;
}

bool IndexFamily::CountQueries(const std::string& key, std::size_t queries,
                               std::size_t enough) const {
  const std::lock_guard lock(mutex_);
  std::size_t& count = RecordOf(key).queries;
  if ((count += queries) < enough) return false;
  count = 0;
  return true;
}

bool IndexFamily::GaveUp(const std::string& key, std::size_t tier) const {
  const std::lock_guard lock(mutex_);
  const std::vector<Latest>& tiers = RecordOf(key).tiers;
  return tier < tiers.size() && tiers[tier].gave_up;
}

std::size_t IndexFamily::BytesBeside(const std::string& key, std::size_t tier) const {
  const std::lock_guard lock(mutex_);
  std::size_t sum = 0;
  for (const auto& [other_key, record] : records_) {
    for (std::size_t i = 0; i < record.tiers.size(); ++i) {
      const IndexPtr index = record.tiers[i].index.lock();
      if (index && (i != tier || other_key != key)) sum += index->bytes();
    }
  }
  return sum;
}

IndexFamily::Record& IndexFamily::RecordOf(const std::string& key) const {
  if (records_.size() >= kMaxProfilesTracked && !records_.contains(key)) {
    std::erase_if(records_, [](const auto& entry) {
      return std::ranges::all_of(entry.second.tiers,
                                 [](const Latest& latest) { return latest.index.expired(); });
    });
  }
  return records_[key];
}

}  // namespace wayline::server
