#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "absl/status/statusor.h"
#include "server/catalog/history.h"
#include "server/catalog/map_table.h"
#include "server/storage/store.h"

namespace wayline::server {

// Brings the maps in memory up to what the store holds. Maps that shared tiles when they were
// stored share them again. Thread-safe.
class Loader {
 public:
  Loader(Store& store, MapTable& table, const CatalogOptions& options)
      : store_(store), table_(table), options_(options) {}

  // Loads the entry's map, follows its log, or finds it removed. Leaves an ephemeral one alone.
  absl::Status Refresh(MapEntry& entry);
  // The same within a transaction, by the holder of `entry.writer`. Returns the stored head, which
  // the entry's state now matches.
  absl::StatusOr<std::optional<MapHead>> CatchUp(StoreReader& reader, MapEntry& entry);

  // Lets later loads share an image that was not loaded but put.
  void Remember(const MapState& unedited);

  // Logs the cause and keeps it for as long as the head stays the same. Returns it with the name.
  absl::Status NoteDamage(const MapHead& head, const absl::Status& cause);
  absl::Status KnownDamage(const MapHead& head) const;

  // For a name that has no map: says which ones do.
  absl::Status NotFound(std::string_view name);

  std::uint64_t loads() const { return loads_; }

 private:
  struct SharedImage {
    std::weak_ptr<const Image> image;
    std::weak_ptr<const MapContent> unedited;  // What its unedited maps serve, with one index.
  };

  absl::StatusOr<Progress> Follow(StoreReader& reader, const MapHead& head, StatePtr held);
  absl::StatusOr<MapState> Load(StoreReader& reader, const MapHead& head);
  absl::StatusOr<MapState> LoadImage(StoreReader& reader, std::uint64_t id);
  // The equal tile that an earlier load made, if it is still in use. Otherwise `tile`.
  std::shared_ptr<const CellTiles::Tile> Intern(std::shared_ptr<const CellTiles::Tile> tile);

  Store& store_;
  MapTable& table_;
  const CatalogOptions& options_;
  std::atomic<std::uint64_t> loads_ = 0;

  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, SharedImage> images_;
  std::size_t prune_images_at_ = 0;
  std::unordered_map<std::size_t, std::weak_ptr<const CellTiles::Tile>> tiles_by_hash_;
  std::size_t prune_tiles_at_ = 0;
  std::map<std::string, std::pair<MapHead, absl::Status>> damaged_;
};

}  // namespace wayline::server
