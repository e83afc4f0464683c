#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "server/world/memory_budget.h"

namespace wayline::server {

// Something computed from a map's cells, which can be dropped and computed again.
class Derived {
 public:
  virtual ~Derived() = default;
  // All that it holds.
  virtual std::size_t bytes() const = 0;
  // The same without the pieces that carry a MemoryCharge of their own, as those must that are
  // shared with other entries. This much is charged from when it enters a cache until it dies.
  virtual std::size_t own_bytes() const { return bytes(); }

 private:
  friend class DerivedCache;

  mutable MemoryCharge cached_charge_{MemoryUse::kDerived};  // Guarded by the ledger's mutex.
};

// What has been derived from one state of a map's cells, by key. A key always holds one type.
// All caches in the process share one cap on the derived data that is alive. Past it, or when the
// memory budget is short, the least recently used entries that nobody holds are dropped.
// Thread-safe.
class DerivedCache {
 public:
  DerivedCache() = default;
  DerivedCache(const DerivedCache&) = delete;
  DerivedCache& operator=(const DerivedCache&) = delete;

  // The entry, built first if need be, and only once if several threads ask. `build` is given the
  // key's entry for an earlier state of the cells, to update rather than start anew, or null.
  template <typename T, typename Build>
  std::shared_ptr<const T> GetOrBuild(const std::string& key, Build build) const {
    return std::static_pointer_cast<const T>(GetOrBuildAny(
        key, [&](const Derived* earlier) { return build(static_cast<const T*>(earlier)); }));
  }

  // Null if there is no such entry.
  template <typename T>
  std::shared_ptr<const T> Find(const std::string& key) const {
    return std::static_pointer_cast<const T>(FindAny(key));
  }

  // The earlier entry that GetOrBuild would be given to update, or null.
  template <typename T>
  std::shared_ptr<const T> FindEarlier(const std::string& key) const {
    return std::static_pointer_cast<const T>(FindEarlierAny(key));
  }
  bool HasEarlier(const std::string& key) const { return FindEarlierAny(key) != nullptr; }

  // Adds or replaces an entry.
  void Put(const std::string& key, const std::shared_ptr<const Derived>& value) const;

  // Offers the entries of `parent`, an earlier state of these cells, as earlier ones. Call it
  // before any other method.
  void InheritFrom(const DerivedCache& parent);

  static void SetTotalCap(std::size_t bytes);
  static std::size_t TotalCap();
  static std::size_t TotalBytes() { return MemoryBudget::Used(MemoryUse::kDerived); }

 private:
  struct Slot;
  struct Ledger;
  using BuildAny = std::function<std::shared_ptr<const Derived>(const Derived* earlier)>;

  std::shared_ptr<const Derived> GetOrBuildAny(const std::string& key, const BuildAny& build) const;
  std::shared_ptr<const Derived> FindAny(const std::string& key) const;
  std::shared_ptr<const Derived> FindEarlierAny(const std::string& key) const;
  std::shared_ptr<Slot> SlotFor(const std::string& key) const;

  // Guarded by the ledger's mutex.
  mutable std::unordered_map<std::string, std::shared_ptr<Slot>> slots_;
  mutable std::size_t prune_at_ = 16;
};

}  // namespace wayline::server
