#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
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
  int floors() const { return FloorCount(info.layout()); }
  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.floor >= 0 && cell.x < width() && cell.y < height() &&
           cell.floor < floors();
  }
  // For these two, `cell` must be on the map.
  std::size_t IndexOf(Cell cell) const {
    return (static_cast<std::size_t>(cell.floor) * height() + cell.y) * width() + cell.x;
  }
  const v1::Terrain& TerrainAt(Cell cell) const {
    return info.layout().legend(cells[IndexOf(cell)]);
  }
  // On the map, and not blocked by the legend.
  bool IsOpen(Cell cell) const { return Contains(cell) && !TerrainAt(cell).blocked(); }

  // Brings the copy to the version of an update from a MapWatch. A malformed update is refused and
  // changes nothing.
  absl::Status Apply(const v1::WatchMapResponse& update);

  v1::MapInfo info;
  // Terrain ids, row by row from the top left and floor by floor.
  std::vector<std::uint8_t> cells;
  // By name. Empty unless the client has opted into links.
  std::map<std::string, v1::Link, std::less<>> links;
  // Of the last update applied, for resuming a watch.
  std::uint64_t digest = 0;
};

// One version of a map, with its obstacles apart from the cells that lie under them.
struct MapParts {
  v1::MapInfo info;
  std::vector<std::uint8_t> cells;
  v1::Furnishings furnishings;
};

}  // namespace wayline
