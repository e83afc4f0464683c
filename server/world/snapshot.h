#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "server/world/cell_tiles.h"
#include "server/world/derived_cache.h"
#include "server/world/legend.h"

namespace wayline::server {

// Cells are packed into 16 bits a coordinate in places, so no flag can raise the limit past this.
inline constexpr int kLargestMapSide = 16'384;

enum class Topology : std::uint8_t { kSquareGrid = 1 };

// Where the grid lies in the game's world. The server only keeps it for its clients.
struct Placement {
  double cell_size = 1;
  double origin_x = 0;
  double origin_y = 0;
  bool y_up = false;

  bool operator==(const Placement&) const = default;
};

class MapContent;
using ContentPtr = std::shared_ptr<const MapContent>;

// What a map holds at one moment, and what has been derived from that. Immutable. An unedited fork
// shares its template's, and so shares its index.
class MapContent {
 public:
  // Checks that the sizes agree and that each cell is in the legend.
  static absl::StatusOr<ContentPtr> Create(int width, int height, Legend legend,
                                           std::span<const TerrainId> cells,
                                           const Placement& placement = {});
  // The next state. `cells` comes from an Editor of cells().
  ContentPtr WithCells(CellTiles cells) const;

  Topology topology() const { return Topology::kSquareGrid; }
  const Legend& legend() const { return *legend_; }
  const Placement& placement() const { return placement_; }
  const CellTiles& cells() const { return cells_; }
  const DerivedCache& derived() const { return derived_; }
  std::int64_t BlockedCells() const;

 private:
  MapContent(std::shared_ptr<const Legend> legend, const Placement& placement, CellTiles cells)
      : legend_(std::move(legend)), placement_(placement), cells_(std::move(cells)) {}

  std::shared_ptr<const Legend> legend_;
  Placement placement_;
  CellTiles cells_;
  DerivedCache derived_;
};

// One version of one named map.
struct MapSnapshot {
  std::string name;
  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  ContentPtr content;
  bool fork = false;
};
using SnapshotPtr = std::shared_ptr<const MapSnapshot>;

// Refuses a size that is empty or has a side past `max_side`.
absl::Status CheckMapSize(int width, int height, int max_side);

}  // namespace wayline::server
