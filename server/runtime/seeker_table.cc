#include "server/runtime/seeker_table.h"

#include <algorithm>
#include <utility>

#include "server/world/allocation_failure.h"

namespace wayline::server {

bool SeekerTable::JoinLine(const SeekerKey& key, Waiter waiter) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[key];
  if (!std::exchange(entry.turn_taken, true)) return true;
  entry.line.push_back(std::move(waiter));
  return false;
}

void SeekerTable::LeaveLine(const SeekerKey& key, const void* owner) {
  std::list<Waiter> leaving;
  std::unique_lock lock(mutex_);
  const auto seeker = entries_.find(key);
  if (seeker == entries_.end()) return;
  std::list<Waiter>& line = seeker->second.line;
  for (auto next = line.begin(); next != line.end();) {
    const auto waiter = next++;
    if (waiter->owner == owner) leaving.splice(leaving.end(), line, waiter);
  }
  lock.unlock();
  for (const Waiter& waiter : leaving) waiter.on_done(false);
}

std::shared_ptr<SeekerTable::State> SeekerTable::Use(const SeekerKey& key, std::uint64_t map_uid,
                                                     TimePoint now) {
  const std::lock_guard lock(mutex_);
  return Touch(key, map_uid, now).state;
}

SeekerTable::Entry& SeekerTable::Touch(const SeekerKey& key, std::uint64_t map_uid, TimePoint now) {
  auto seeker = entries_.try_emplace(key).first;
  if (const auto& state = seeker->second.state; state && state->map_uid != map_uid) {
    DropState(seeker);
    seeker = entries_.try_emplace(key).first;
  }
  Entry& entry = seeker->second;
  if (entry.state) {
    by_use_.splice(by_use_.end(), by_use_, entry.place);
  } else {
    entry.state = std::make_shared<State>();
    entry.state->map_uid = map_uid;
    entry.place = by_use_.insert(by_use_.end(), &seeker->first);
  }
  entry.last_used = now;
  ++entry.queries;
  return entry;
}

void SeekerTable::Charge(Entry& entry, std::size_t bytes) {
  charge_.Resize(charge_.bytes() - std::exchange(entry.bytes, bytes) + bytes);
  while (by_use_.size() > options_.max_seekers || charge_.bytes() > options_.max_bytes) {
    DropState(entries_.find(*by_use_.front()));
  }
}

std::shared_ptr<Colony> SeekerTable::UseColony(const SeekerKey& key, std::uint64_t map_uid,
                                               TimePoint now) {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  const std::lock_guard lock(mutex_);
  Entry& entry = Touch(key, map_uid, now);
  if (!entry.colony) entry.colony = std::make_shared<Colony>();
  return entry.colony;
}

void SeekerTable::Recount(const SeekerKey& key, const Colony& colony) {
  const std::size_t bytes = colony.bytes() + sizeof(Entries::value_type) + sizeof(State);
  const std::lock_guard lock(mutex_);
  const auto seeker = entries_.find(key);
  if (seeker == entries_.end() || seeker->second.colony.get() != &colony) return;
  Entry& entry = seeker->second;
  Charge(entry, entry.bytes - std::exchange(entry.colony_bytes, bytes) + bytes);
}

std::shared_ptr<Colony> SeekerTable::FindColony(const SeekerKey& key, std::uint64_t map_uid) const {
  const std::lock_guard lock(mutex_);
  const auto seeker = entries_.find(key);
  if (seeker == entries_.end() || !seeker->second.colony) return nullptr;
  return seeker->second.state->map_uid == map_uid ? seeker->second.colony : nullptr;
}

SeekerMemory SeekerTable::Copy(const SeekerKey& key, std::uint64_t map_uid) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<State> state = entries_.at(key).state;
  lock.unlock();
  return state && state->map_uid == map_uid ? state->memory.Clone() : SeekerMemory();
}

void SeekerTable::EndTurn(const SeekerKey& key, const State* used) {
  std::unique_lock lock(mutex_);
  const auto seeker = entries_.find(key);
  Entry& entry = seeker->second;
  if (used != nullptr && used == entry.state.get()) {
    std::size_t bytes =
        sizeof(Entries::value_type) + sizeof(State) + key.map.size() + key.id.size();
    entry.methods.clear();
    for (const auto& state : used->memory.states()) {
      bytes += state->bytes();
      entry.methods.push_back(state->method());
    }
    Charge(entry, bytes + entry.colony_bytes);
  }
  if (entry.line.empty()) {
    entry.turn_taken = false;
    if (!entry.state) entries_.erase(seeker);
    return;
  }
  const Waiter next = std::move(entry.line.front());
  entry.line.pop_front();
  lock.unlock();
  next.on_done(true);
}

bool SeekerTable::DropState(Entries::iterator seeker) {
  Entry& entry = seeker->second;
  if (!entry.state) return false;
  by_use_.erase(entry.place);
  charge_.Resize(charge_.bytes() - entry.bytes);
  if (entry.turn_taken) {
    entry = {.turn_taken = true, .line = std::move(entry.line)};
  } else {
    entries_.erase(seeker);
  }
  return true;
}

SeekerInfo SeekerTable::InfoOf(const Entries::value_type& seeker, TimePoint now) {
  const auto& [key, entry] = seeker;
  SeekerInfo info = {key.id, entry.methods, entry.queries, entry.bytes,
                     std::max(now, entry.last_used) - entry.last_used};
  if (entry.colony) info.methods.emplace_back("colony");
  return info;
}

std::vector<SeekerInfo> SeekerTable::List(const std::string& map, const std::string& after_id,
                                          std::size_t limit, TimePoint now) const {
  const std::lock_guard lock(mutex_);
  std::vector<SeekerInfo> page;
  for (auto seeker = entries_.upper_bound({map, after_id});
       seeker != entries_.end() && seeker->first.map == map && page.size() < limit; ++seeker) {
    if (seeker->second.state) page.push_back(InfoOf(*seeker, now));
  }
  return page;
}

std::optional<std::pair<SeekerInfo, SeekerReport>> SeekerTable::Inspect(
    const SeekerKey& key, TimePoint now, const Floors& floors) const {
  std::unique_lock lock(mutex_);
  const auto seeker = entries_.find(key);
  if (seeker == entries_.end() || !seeker->second.state) return std::nullopt;
  const std::shared_ptr<State> state = seeker->second.state;
  std::pair found(InfoOf(*seeker, now), SeekerReport{.floors = floors});
  const std::shared_ptr<Colony> colony = seeker->second.colony;
  lock.unlock();
  if (colony) colony->Describe(found.second);
  const std::lock_guard in_use(state->in_use);
  for (const auto& method : state->memory.states()) method->Describe(found.second);
  return found;
}

std::size_t SeekerTable::Release(const SeekerKey& key) {
  const std::lock_guard lock(mutex_);
  const auto seeker = entries_.find(key);
  return static_cast<std::size_t>(seeker != entries_.end() && DropState(seeker));
}

std::size_t SeekerTable::ReleaseMap(const std::string& map) {
  const std::lock_guard lock(mutex_);
  std::size_t dropped = 0;
  auto next = entries_.lower_bound({map, ""});
  while (next != entries_.end() && next->first.map == map) {
    if (DropState(next++)) ++dropped;
  }
  return dropped;
}

std::size_t SeekerTable::ReleaseUid(std::uint64_t map_uid) {
  const std::lock_guard lock(mutex_);
  std::size_t dropped = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto seeker = next++;
    const State* state = seeker->second.state.get();
    if (state != nullptr && state->map_uid == map_uid && DropState(seeker)) ++dropped;
  }
  return dropped;
}

std::size_t SeekerTable::ExpireIdle(TimePoint now) {
  const std::lock_guard lock(mutex_);
  std::size_t dropped = 0;
  while (!by_use_.empty()) {
    const auto oldest = entries_.find(*by_use_.front());
    if (now - oldest->second.last_used < options_.idle_expiry) break;
    DropState(oldest);
    ++dropped;
  }
  return dropped;
}

std::size_t SeekerTable::size() const {
  const std::lock_guard lock(mutex_);
  return by_use_.size();
}

std::size_t SeekerTable::bytes() const {
  const std::lock_guard lock(mutex_);
  return charge_.bytes();
}

}  // namespace wayline::server
