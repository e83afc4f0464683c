#include "server/catalog/map_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace wayline::server {

void MapTable::Release::operator()(MapEntry* entry) const {
  Entries::node_type garbage;
  const std::lock_guard lock(table->mutex_);
  if (counts_as_use) entry->last_used_ = Clock::now();
  if (--entry->holders_ == 0 && !entry->state_) garbage = table->entries_.extract(entry->name);
}

MapTable::Hold MapTable::Use(std::string_view name) {
  const std::lock_guard lock(mutex_);
  auto found = entries_.find(name);
  if (found == entries_.end()) {
    auto entry = std::make_unique<MapEntry>(name);
    const std::string_view key = entry->name;
    found = entries_.emplace(key, std::move(entry)).first;
  }
  ++found->second->holders_;
  return {found->second.get(), Release{this}};
}

MapTable::Hold MapTable::Find(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end()) return {nullptr, Release{}};
  ++found->second->holders_;
  return {found->second.get(), Release{this, /*counts_as_use=*/false}};
}

SnapshotPtr MapTable::Peek(std::string_view name) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end() || !found->second->state_) return nullptr;
  found->second->last_used_ = now;
  return found->second->state_->snapshot;
}

StatePtr MapTable::StateOf(const MapEntry& entry) const {
  const std::lock_guard lock(mutex_);
  return entry.state_;
}

void MapTable::Publish(MapEntry& entry, const Progress& progress) {
  const StatePtr before = StateOf(entry);
  const StatePtr& after = progress.state;
  if (before == after) return;

  const bool same_map = before && after && before->uid() == after->uid();
  if (!same_map) entry.receipts = {};
  const bool rewound = same_map && after->version() <= before->version();
  if (rewound) indexes_.Forget(entry.name);
  if (same_map && !rewound && before->base_id() == after->base_id()) {
    indexes_.NoteEdit(after->snapshot);
  } else if (after && !after->snapshot->fork) {
    indexes_.Prepare(after->snapshot);
  }
  constexpr std::size_t kEntryBytes = 2048;
  const std::size_t bytes = after ? kEntryBytes + entry.receipts.bytes() : 0;
  {
    const std::lock_guard lock(mutex_);
    Exchange(entry, after);
    entry.history_.Append(progress.steps, options_.watch_history_bytes);
    entry.charge_.Resize(bytes + entry.history_.bytes());
  }
  entry.changed_.notify_all();
  if (before && !same_map && options_.on_removed) options_.on_removed(before->uid());
}

StatePtr MapTable::Exchange(MapEntry& entry, StatePtr state) {
  if (entry.state_ && !state) indexes_.Forget(entry.state_->snapshot->name);
  entry.charge_.Resize(0);
  if (entry.state_) --stats_.maps_loaded;
  if (entry.state_ && entry.state_->lifetime.ephemeral) --stats_.ephemeral_maps;
  if (state) ++stats_.maps_loaded;
  if (state && state->lifetime.ephemeral) ++stats_.ephemeral_maps;
  return std::exchange(entry.state_, std::move(state));
}

absl::Status MapTable::Await(MapEntry& entry, Clock::time_point deadline,
                             absl::FunctionRef<bool(const StatePtr&, const History&)> done) {
  std::unique_lock lock(mutex_);
  while (!done(entry.state_, entry.history_)) {
    if (stopped_) return absl::UnavailableError("the server is shutting down");
    if (Clock::now() >= deadline) return absl::DeadlineExceededError("");
    entry.changed_.wait_until(lock, deadline);
  }
  return absl::OkStatus();
}

void MapTable::Stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (const auto& [name, entry] : entries_) entry->changed_.notify_all();
}

MapEntry* MapTable::LeastRecentlyUsedIdle() const {
  MapEntry* least = nullptr;
  for (const auto& [name, entry] : entries_) {
    if (entry->holders_ > 0 || entry->state_->lifetime.ephemeral) continue;
    if (least == nullptr || entry->last_used_ < least->last_used_) least = entry.get();
  }
  return least;
}

// A watcher that needed it gets a snapshot instead.
bool MapTable::ForgetLargestHistory() {
  MapEntry* largest = nullptr;
  std::size_t bytes = 0;
  for (const auto& [name, entry] : entries_) {
    if (!entry->state_ || entry->history_.bytes() <= bytes) continue;
    largest = entry.get();
    bytes = largest->history_.bytes();
  }
  if (largest == nullptr) return false;
  largest->history_ = {};
  largest->charge_.Resize(largest->charge_.bytes() - bytes);
  return true;
}

absl::Status MapTable::MakeRoom() {
  // The rest of the budget is for searches, without which the maps would be of no use.
  const std::size_t cap = std::min(options_.max_memory_bytes, MemoryBudget::Limit() / 4 * 3);
  while (MemoryBudget::Used(MemoryUse::kMaps) > cap) {
    StatePtr unloaded_state;
    Entries::node_type unloaded;
    const std::lock_guard lock(mutex_);
    MapEntry* idle = LeastRecentlyUsedIdle();
    if (idle == nullptr) {
      if (ForgetLargestHistory()) continue;
      return absl::ResourceExhaustedError(
          fmt::format("the maps in use would pass this server's cap of {} MiB for them; remove "
                      "ephemeral maps, or raise the cap",
                      cap >> 20));
    }
    unloaded_state = Exchange(*idle, nullptr);
    unloaded = entries_.extract(idle->name);
    ++stats_.unloads;
  }
  MemoryBudget::MakeRoom(0);  // What maps have taken, the cache must give.
  return absl::OkStatus();
}

void MapTable::EndLeases() {
  std::vector<StatePtr> expired;
  std::vector<Entries::node_type> garbage;
  {
    const Clock::time_point now = Clock::now();
    const std::lock_guard lock(mutex_);
    if (stats_.ephemeral_maps == 0) return;
    for (auto next = entries_.begin(); next != entries_.end();) {
      MapEntry& entry = *(next++)->second;
      if (entry.holders_ > 0 || !entry.state_->lifetime.ephemeral) continue;
      if (now - entry.last_used_ < entry.state_->lifetime.idle_lease) continue;
      expired.push_back(Exchange(entry, nullptr));
      garbage.push_back(entries_.extract(entry.name));
    }
  }
  if (!options_.on_removed) return;
  for (const StatePtr& state : expired) options_.on_removed(state->uid());
}

std::vector<std::string> MapTable::Names() const {
  std::vector<std::string> names;
  const std::lock_guard lock(mutex_);
  names.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) names.emplace_back(name);
  return names;
}

std::vector<StatePtr> MapTable::StatesAfter(std::string_view name, std::size_t limit,
                                            bool ephemeral_only) const {
  std::vector<StatePtr> states;
  const std::lock_guard lock(mutex_);
  for (auto next = entries_.upper_bound(name); next != entries_.end() && states.size() < limit;
       ++next) {
    const StatePtr& state = next->second->state_;
    if (state && (state->lifetime.ephemeral || !ephemeral_only)) states.push_back(state);
  }
  return states;
}

CatalogStats MapTable::Stats() const {
  const std::lock_guard lock(mutex_);
  CatalogStats stats = stats_;
  stats.bytes = MemoryBudget::Used(MemoryUse::kMaps);
  return stats;
}

}  // namespace wayline::server
