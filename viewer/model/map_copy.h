#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "viewer/model/raster.h"
#include "wayline/map_data.h"

namespace wayline::viewer {

// A map's cells, and which of them have changed since they were drawn.
class MapCopy {
 public:
  explicit MapCopy(MapData data) : data_(std::move(data)) {}

  const MapData& data() const { return data_; }
  const v1::MapInfo& info() const { return data_.info; }

  // An update that is not a snapshot.
  absl::Status Apply(const v1::WatchMapResponse& update);

  // While this stays the same, TakeChanges tells of every change. Otherwise draw all again.
  std::uint64_t revision() const { return revision_; }
  std::vector<Rect> TakeChanges() { return std::exchange(changes_, {}); }

 private:
  MapData data_;
  std::uint64_t revision_ = NewRevision();
  std::vector<Rect> changes_;
};

}  // namespace wayline::viewer
