#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/catalog/loader.h"
#include "server/catalog/map_table.h"
#include "server/storage/store.h"

namespace wayline::server {

// Makes every change to a map: decide on the latest state, store, then publish. So a failure of
// the store leaves memory as it was. Thread-safe.
class Writer {
 public:
  Writer(Store& store, MapTable& table, Loader& loader, const CatalogOptions& options)
      : store_(store), table_(table), loader_(loader), options_(options) {}

  // Gives `state` the name, a uid and a version.
  absl::StatusOr<StatePtr> Create(std::string_view name, MapState state, bool replace);
  // Edits of one map that arrive during a commit share the next one.
  absl::StatusOr<EditResult> Apply(std::string_view name, const Edit& edit);
  absl::Status Remove(std::string_view name, std::uint64_t if_uid);

 private:
  class Batch;

  absl::Status CreateEphemeral(MapEntry& entry, MapState& state, bool replace, std::size_t rivals);
  absl::Status CreateDurable(MapEntry& entry, MapState& state, bool replace, std::size_t rivals);
  // `rivals` is how many other maps were being created when this one began.
  absl::Status AdmitNewMap(std::size_t stored, std::size_t rivals) const;

  absl::Status Commit(MapEntry& entry, std::span<PendingEdit* const> edits);
  absl::Status CommitEphemeral(MapEntry& entry, std::span<PendingEdit* const> edits);
  absl::Status CommitDurable(MapEntry& entry, std::span<PendingEdit* const> edits);

  Store& store_;
  MapTable& table_;
  Loader& loader_;
  const CatalogOptions& options_;
  std::atomic<std::size_t> creating_ = 0;
  std::atomic<std::size_t> last_stored_count_ = 0;  // For when the store is away.
};

}  // namespace wayline::server
