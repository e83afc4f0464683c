#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/world/cell_tiles.h"
#include "server/world/floors.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// As a request states it. Meanings are in proto/wayline/v1/common.proto.
struct ExtraCost {
  struct Raster {
    FloorRect area;
    std::string levels;
  };

  double cost = 0;
  std::vector<FloorRect> rects;
  std::optional<Raster> raster;
};

// What one group adds to the cost of each cell. Only tiles that have any take memory. Immutable.
class ExtraCosts {
 public:
  // Of all the rectangles and rasters together.
  static constexpr std::int64_t kMostCells = 1 << 24;

  // Refuses a bad cost, size or floor, and what is past the limit or the memory budget. Parts that
  // are off the map count for nothing.
  static absl::StatusOr<std::shared_ptr<const ExtraCosts>> Create(const Floors& floors,
                                                                  std::span<const ExtraCost> costs);

  // The cell must be on the sheet.
  double At(Cell cell) const {
    const Page* page = pages_[tiling_.TileOf(cell)].get();
    return page != nullptr ? page->costs[Tiling::OffsetOf(cell)] : 0;
  }
  // They hold every cell that has an extra cost. There are at most four for each tile.
  std::span<const Rect> areas() const { return areas_; }

 private:
  static constexpr int kQuarterSide = kTileSide / 2;
  struct Page {
    std::array<double, kTileCells> costs = {};
    std::array<Rect, 4> raised = {};  // The bounds of those in each quarter.
  };

  explicit ExtraCosts(const Floors& floors);
  absl::Status Add(const Floors& floors, const FloorRect& area, double cost,
                   const std::string* levels);
  absl::Status Raise(Cell cell, double cost);

  Tiling tiling_;
  std::int64_t cells_left_ = kMostCells;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Rect> areas_;
  MemoryCharge charge_{MemoryUse::kWork};
};

}  // namespace wayline::server
