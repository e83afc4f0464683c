#include "server/world/derived_cache.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <vector>

namespace wayline::server {

// Values and slots are always destroyed outside the ledger's mutex: freeing a large index takes
// time, and a slot's destructor takes that mutex.
using Garbage = std::vector<std::shared_ptr<const void>>;

struct DerivedCache::Slot {
  ~Slot();

  std::mutex building;
  // Guarded by the ledger's mutex.
  std::shared_ptr<const Derived> value;
  std::shared_ptr<Slot> earlier;     // Until `value` is built.
  std::list<Slot*>::iterator place;  // In the ledger, while there is a value.
};

// Every value in the process, least recently used first.
struct DerivedCache::Ledger {
  Ledger() { MemoryBudget::SetCache(&DropOne); }

  static Ledger& Get() {
    static auto* ledger = new Ledger;  // Outlives every cache, static ones too.
    return *ledger;
  }

  std::shared_ptr<const Derived> Use(Slot& slot) {
    if (slot.value) by_use.splice(by_use.end(), by_use, slot.place);
    return slot.value;
  }

  void Drop(Slot& slot, Garbage& garbage) {
    if (!slot.value) return;
    garbage.push_back(std::move(slot.value));
    by_use.erase(slot.place);
  }

  // Dropping an entry that is in use would free nothing, and it would be built again.
  static bool DropOne() {
    Ledger& ledger = Get();
    Garbage garbage;
    const std::lock_guard lock(ledger.mutex);
    const auto unused = std::ranges::find_if(
        ledger.by_use, [](const Slot* slot) { return slot->value.use_count() == 1; });
    if (unused == ledger.by_use.end()) return false;
    ledger.Drop(**unused, garbage);
    return true;
  }

  // The caller holds `value`, so it stays even if it is over the cap alone.
  void Store(Slot& slot, const std::shared_ptr<const Derived>& value) {
    {
      std::list<Slot*> newest = {&slot};
      Garbage garbage;
      garbage.reserve(2);  // So that nothing can fail half-way.
      const std::lock_guard lock(mutex);
      Drop(slot, garbage);
      garbage.push_back(std::move(slot.earlier));
      value->cached_charge_.Resize(value->own_bytes() + sizeof(Slot));
      slot.value = value;
      slot.place = newest.begin();
      by_use.splice(by_use.end(), newest);
    }
    // What an entry frees shows only once it is gone, since it may share pieces with others.
    while ((TotalBytes() > cap || MemoryBudget::Free() == 0) && DropOne()) {
    }
  }

  std::mutex mutex;
  std::list<Slot*> by_use;
  std::atomic<std::size_t> cap = std::size_t{2} << 30;
};

DerivedCache::Slot::~Slot() {
  Garbage garbage;
  const std::lock_guard lock(Ledger::Get().mutex);
  Ledger::Get().Drop(*this, garbage);
}

std::shared_ptr<DerivedCache::Slot> DerivedCache::SlotFor(const std::string& key) const {
  Garbage garbage;
  const std::lock_guard lock(Ledger::Get().mutex);
  if (slots_.size() >= prune_at_) {
    std::erase_if(slots_, [&](const auto& entry) {
      const auto& slot = entry.second;
      if (slot.use_count() > 1 || slot->value || (slot->earlier && slot->earlier->value)) {
        return false;
      }
      garbage.push_back(slot);
      return true;
    });
    prune_at_ = 2 * slots_.size() + 16;
  }
  std::shared_ptr<Slot>& slot = slots_[key];
  if (!slot) slot = std::make_shared<Slot>();
  return slot;
}

std::shared_ptr<const Derived> DerivedCache::FindAny(const std::string& key) const {
  const std::lock_guard lock(Ledger::Get().mutex);
  const auto found = slots_.find(key);
  return found == slots_.end() ? nullptr : Ledger::Get().Use(*found->second);
}

std::shared_ptr<const Derived> DerivedCache::GetOrBuildAny(const std::string& key,
                                                           const BuildAny& build) const {
  if (auto value = FindAny(key)) return value;
  Ledger& ledger = Ledger::Get();
  const std::shared_ptr<Slot> slot = SlotFor(key);
  const std::lock_guard building(slot->building);
  std::shared_ptr<const Derived> earlier;
  {
    const std::lock_guard lock(ledger.mutex);
    if (slot->value) return slot->value;
    if (slot->earlier) earlier = slot->earlier->value;
  }
  std::shared_ptr<const Derived> value = build(earlier.get());
  earlier.reset();
  ledger.Store(*slot, value);
  return value;
}

std::shared_ptr<const Derived> DerivedCache::FindEarlierAny(const std::string& key) const {
  const std::lock_guard lock(Ledger::Get().mutex);
  const auto found = slots_.find(key);
  return found != slots_.end() && found->second->earlier ? found->second->earlier->value : nullptr;
}

void DerivedCache::Put(const std::string& key, const std::shared_ptr<const Derived>& value) const {
  Ledger::Get().Store(*SlotFor(key), value);
}

void DerivedCache::InheritFrom(const DerivedCache& parent) {
  const std::lock_guard lock(Ledger::Get().mutex);
  for (const auto& [key, slot] : parent.slots_) {
    const std::shared_ptr<Slot>& latest = slot->value ? slot : slot->earlier;
    if (!latest || !latest->value) continue;
    (slots_[key] = std::make_shared<Slot>())->earlier = latest;
  }
}

void DerivedCache::SetTotalCap(std::size_t bytes) { Ledger::Get().cap = bytes; }

std::size_t DerivedCache::TotalCap() { return Ledger::Get().cap; }

}  // namespace wayline::server
