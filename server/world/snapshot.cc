#include "server/world/snapshot.h"

#include <fmt/core.h>

#include <cmath>

namespace wayline::server {

absl::Status CheckMapSize(int width, int height, int max_side) {
  if (width >= 1 && height >= 1 && width <= max_side && height <= max_side) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "the map is {} x {} cells, but each side must be 1 to {}", width, height, max_side));
}

absl::StatusOr<ContentPtr> MapContent::Create(int width, int height, Legend legend,
                                              std::span<const TerrainId> cells,
                                              const Placement& placement) {
  if (absl::Status status = CheckMapSize(width, height, kLargestMapSide); !status.ok()) {
    return status;
  }
  if (cells.size() != static_cast<std::size_t>(width) * height) {
    return absl::InvalidArgumentError(fmt::format("a {} x {} map has {} cells, but {} came", width,
                                                  height, width * height, cells.size()));
  }
  if (!(placement.cell_size > 0) || !std::isfinite(placement.cell_size) ||
      !std::isfinite(placement.origin_x) || !std::isfinite(placement.origin_y)) {
    return absl::InvalidArgumentError(
        "the cell size must be positive, and it and the origin finite");
  }
  CellTiles tiles(width, height, cells);
  for (int id = legend.size(); id < kMaxTerrains; ++id) {
    if (tiles.Count(id) == 0) continue;
    return absl::InvalidArgumentError(
        fmt::format("{} cells hold terrain {}, but the legend ends at {}", tiles.Count(id), id,
                    legend.size() - 1));
  }
  return ContentPtr(new MapContent(std::make_shared<const Legend>(std::move(legend)), placement,
                                   std::move(tiles)));
}

ContentPtr MapContent::WithCells(CellTiles cells) const {
  std::shared_ptr<MapContent> next(new MapContent(legend_, placement_, std::move(cells)));
  next->derived_.InheritFrom(derived_);
  return next;
}

std::int64_t MapContent::BlockedCells() const {
  std::int64_t blocked = 0;
  for (int id = 0; id < legend().size(); ++id) {
    if (legend()[id].blocked) blocked += cells_.Count(id);
  }
  return blocked;
}

}  // namespace wayline::server
