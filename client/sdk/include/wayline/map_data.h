#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "wayline/cells.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/watch.pb.h"

namespace wayline {

// A client's copy of one version of a map.
struct MapData {
  int width() const { return info.layout().width(); }
  int height() const { return info.layout().height(); }
  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width() && cell.y < height();
  }
  // `cell` must be on the map.
  const v1::Terrain& TerrainAt(Cell cell) const {
    return info.layout().legend(cells[static_cast<std::size_t>(cell.y) * width() + cell.x]);
  }
  // On the map, and not blocked by the legend.
  bool IsOpen(Cell cell) const { return Contains(cell) && !TerrainAt(cell).blocked(); }

  // Brings the copy to the version of an update from a MapWatch. A malformed update is refused and
  // changes nothing.
  absl::Status Apply(const v1::WatchMapResponse& update);

  v1::MapInfo info;
  // Terrain ids, row by row from the top left.
  std::vector<std::uint8_t> cells;
};

}  // namespace wayline
