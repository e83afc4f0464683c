#include "server/runtime/seeker_table.h"

#include <algorithm>
#include <utility>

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
  const auto seeker = entries_.find(key);
  Entry& entry = seeker->second;
  if (entry.state && entry.state->map_uid != map_uid) DropState(seeker);
  if (entry.state) {
    by_use_.splice(by_use_.end(), by_use_, entry.place);
  } else {
    entry.state = std::make_shared<State>();
    entry.state->map_uid = map_uid;
    entry.place = by_use_.insert(by_use_.end(), &seeker->first);
  }
  entry.last_used = now;
  ++entry.queries;
  return entry.state;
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
    const std::size_t others = charge_.bytes() - entry.bytes;
    entry.bytes = sizeof(Entries::value_type) + sizeof(State) + key.map.size() + key.id.size();
    entry.methods.clear();
    for (const auto& state : used->memory.states()) {
      entry.bytes += state->bytes();
      entry.methods.push_back(state->method());
    }
    charge_.Resize(others + entry.bytes);
    while (by_use_.size() > options_.max_seekers || charge_.bytes() > options_.max_bytes) {
      DropState(entries_.find(*by_use_.front()));
    }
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
  return {key.id, entry.methods, entry.queries, entry.bytes,
          std::max(now, entry.last_used) - entry.last_used};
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

std::optional<std::pair<SeekerInfo, SeekerReport>> SeekerTable::Inspect(const SeekerKey& key,
                                                                        TimePoint now) const {
  std::unique_lock lock(mutex_);
  const auto seeker = entries_.find(key);
  if (seeker == entries_.end() || !seeker->second.state) return std::nullopt;
  const std::shared_ptr<State> state = seeker->second.state;
  std::pair found(InfoOf(*seeker, now), SeekerReport());
  lock.unlock();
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
