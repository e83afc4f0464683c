#include "server/world/snapshot.h"

#include <fmt/core.h>

#include <cmath>

namespace wayline::server {

MapContent::MapContent(Topology topology, const Floors& floors,
                       std::shared_ptr<const Legend> legend, const Placement& placement,
                       CellTiles cells)
    : topology_(topology),
      floors_(floors),
      legend_(std::move(legend)),
      placement_(placement),
      cells_(std::move(cells)) {}

absl::StatusOr<ContentPtr> MapContent::Create(int width, int height, Legend legend,
                                              std::span<const TerrainId> cells,
                                              const Placement& placement) {
  return Create(Topology::kSquareGrid, Floors(width, height), std::move(legend), cells, placement);
}

absl::StatusOr<ContentPtr> MapContent::Create(Topology topology, const Floors& floors,
                                              Legend legend, std::span<const TerrainId> cells,
                                              const Placement& placement) {
  if (absl::Status status = floors.Check(); !status.ok()) return status;
  if (std::ssize(cells) != floors.cells()) {
    return absl::InvalidArgumentError(fmt::format(
        "a {} has {} cells, but {} came", floors.DescribeMap(), floors.cells(), cells.size()));
  }
  if (!(placement.cell_size > 0) || !std::isfinite(placement.cell_size) ||
      !std::isfinite(placement.origin_x) || !std::isfinite(placement.origin_y)) {
    return absl::InvalidArgumentError(
        "the cell size must be positive, and it and the origin finite");
  }
  CellTiles tiles(floors, cells, legend.wall());
  for (int id = legend.size(); id < kMaxTerrains; ++id) {
    if (tiles.Count(id) == 0) continue;
    return absl::InvalidArgumentError(
        fmt::format("{} cells hold terrain {}, but the legend ends at {}", tiles.Count(id), id,
                    legend.size() - 1));
  }
  return ContentPtr(new MapContent(topology, floors,
                                   std::make_shared<const Legend>(std::move(legend)), placement,
                                   std::move(tiles)));
}

ContentPtr MapContent::Next(CellTiles cells, Links links, ContentPtr ground) const {
  std::shared_ptr<MapContent> next(
      new MapContent(topology_, floors_, legend_, placement_, std::move(cells)));
  next->links_ = std::move(links);
  next->ground_ = std::move(ground);
  next->family_ = family_;
  next->derived_.InheritFrom(derived_);
  return next;
}

ContentPtr MapContent::With(const CellTiles& bare, const CellTiles& shown,
                            const Links& links) const {
  const bool same_links = links.ChangesSince(links_).empty();
  const Links& next_links = same_links ? links_ : links;
  const ContentPtr old_ground = ground();
  const bool same_ground = same_links && bare.SameCells(old_ground->cells_);
  if (same_ground && shown.SameCells(cells_)) return shared_from_this();
  if (shown.SameCells(bare)) return same_ground ? old_ground : Next(bare, next_links, nullptr);
  return Next(shown, next_links,
              same_ground ? old_ground : old_ground->Next(bare, next_links, nullptr));
}

ContentPtr MapContent::WithLinks(const Links& links) const {
  return With(ground()->cells_, cells_, links);
}

ContentPtr MapContent::Detached(CellTiles cells) const {
  std::shared_ptr<MapContent> first(
      new MapContent(topology_, floors_, legend_, placement_, std::move(cells)));
  first->links_ = links_;
  return first;
}

ContentPtr MapContent::WithCells(CellTiles cells) const {
  return Next(std::move(cells), links_, nullptr);
}

std::int64_t MapContent::Count(TerrainId terrain) const {
  const std::int64_t gutters = std::int64_t{cells_.width()} * cells_.height() - floors_.cells();
  return cells_.Count(terrain) - (terrain == legend_->wall() ? gutters : 0);
}

std::int64_t MapContent::BlockedCells() const {
  std::int64_t blocked = 0;
  for (int id = 0; id < legend().size(); ++id) {
    if (legend()[id].blocked) blocked += Count(id);
  }
  return blocked;
}

}  // namespace wayline::server
