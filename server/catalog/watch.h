#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/history.h"
#include "server/catalog/map_table.h"

namespace wayline::server {

// A snapshot to start again from, or the next versions in order. Empty if nothing happened.
struct WatchStep {
  std::optional<MapInfo> snapshot;
  std::vector<DeltaPtr> deltas;
};

// A cursor in one map's history. Writers queue nothing for it, so a slow watcher costs them
// nothing. It keeps its map in memory. For one thread at a time.
class MapWatch {
 public:
  // `cursor` is what the watcher holds of the map, with version 0 for nothing.
  MapWatch(MapTable& table, MapTable::Hold entry, const WatchCursor& cursor,
           const Features& features)
      : table_(table), entry_(std::move(entry)), cursor_(cursor), features_(features) {}

  std::uint64_t uid() const { return cursor_.uid; }

  // Waits until `deadline` for news, and moves the cursor past it. kNotFound once the map is
  // removed, kUnimplemented once it is replaced by one that needs other features, and kUnavailable
  // once the catalog has stopped.
  absl::StatusOr<WatchStep> Next(MapTable::Clock::time_point deadline);

 private:
  MapTable& table_;
  MapTable::Hold entry_;
  WatchCursor cursor_;
  Features features_;
};

}  // namespace wayline::server
