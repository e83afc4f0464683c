#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/catalog/history.h"
#include "server/catalog/map_table.h"
#include "server/catalog/weak_table.h"
#include "server/storage/store.h"

namespace wayline::server {

// Brings the maps in memory up to what the store holds. Maps that shared a base when they were
// stored share it again. Thread-safe.
class Loader {
 public:
  Loader(Store& store, MapTable& table, const CatalogOptions& options)
      : store_(store), table_(table), options_(options) {}

  // Loads the entry's map, follows its log, or finds it removed. Leaves an ephemeral one alone.
  absl::Status Refresh(MapEntry& entry);
  // The same within a transaction, by the holder of `entry.writer`. Returns the stored head, which
  // the entry's state now matches.
  absl::StatusOr<std::optional<MapHead>> CatchUp(StoreReader& reader, MapEntry& entry);

  // Lets later loads share a base that was not loaded but put.
  void Remember(const BasePtr& base) { bases_.FindOrAdd(base->id(), base); }

  // Logs why the map cannot be read, and keeps that for as long as the head stays the same. Returns
  // it with the name.
  absl::Status NoteDamage(const MapHead& head, const absl::Status& cause);
  absl::Status KnownDamage(const MapHead& head) const;

  // For a name that has no map: says which ones do.
  absl::Status NotFound(std::string_view name);

  std::uint64_t loads() const { return loads_; }

 private:
  absl::StatusOr<Progress> Follow(StoreReader& reader, const MapHead& head, StatePtr held);
  absl::StatusOr<MapState> Load(StoreReader& reader, const MapHead& head);
  absl::StatusOr<BasePtr> LoadBase(StoreReader& reader, std::uint64_t id);

  Store& store_;
  MapTable& table_;
  const CatalogOptions& options_;
  std::atomic<std::uint64_t> loads_ = 0;

  WeakTable<BaseMap> bases_;

  mutable std::mutex mutex_;
  std::map<std::string, std::pair<MapHead, absl::Status>> damaged_;
};

}  // namespace wayline::server
