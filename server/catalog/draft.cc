#include "server/catalog/draft.h"

#include <fmt/core.h>

#include <algorithm>

namespace wayline::server {
namespace {

template <typename Visit>
void ForEachTileUnder(const Tiling& tiling, const Rect& rect, Visit visit) {
  for (int row = rect.y / kTileSide; row * kTileSide < rect.y + rect.height; ++row) {
    for (int column = rect.x / kTileSide; column * kTileSide < rect.x + rect.width; ++column) {
      visit(row * tiling.across() + column);
    }
  }
}

Rect Overlap(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::min(a.x + a.width, b.x + b.width) - x,
          std::min(a.y + a.height, b.y + b.height) - y};
}

absl::Status CheckOnMap(const Rect& rect, const CellTiles& cells) {
  if (rect.width >= 1 && rect.height >= 1 && cells.Contains({rect.x, rect.y}) &&
      rect.width <= cells.width() - rect.x && rect.height <= cells.height() - rect.y) {
    return absl::OkStatus();
  }
  const std::string what = rect.width == 1 && rect.height == 1
                               ? fmt::format("the cell {},{} is outside", rect.x, rect.y)
                               : fmt::format("the {} x {} rectangle at {},{} is not within",
                                             rect.width, rect.height, rect.x, rect.y);
  return absl::InvalidArgumentError(
      fmt::format("{} the {} x {} map; nothing was changed", what, cells.width(), cells.height()));
}

}  // namespace

absl::Status Draft::Apply(std::span<const Change> changes) {
  for (const Change& change : changes) {
    absl::Status status = std::visit([this](const auto& each) { return Apply(each); }, change);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status Draft::Apply(const Paint& paint) {
  const absl::StatusOr<TerrainId> terrain = Check(paint.terrain, paint.rects);
  if (!terrain.ok()) return terrain.status();
  for (const Rect& rect : paint.rects) {
    EditGround().Fill(rect, *terrain);
    painted_cells_ += std::int64_t{rect.width} * rect.height;
  }
  return absl::OkStatus();
}

absl::Status Draft::Apply(const Obstacle& obstacle) {
  const absl::StatusOr<TerrainId> terrain = Check(obstacle.terrain, obstacle.rects);
  if (!terrain.ok()) return terrain.status();
  Lift(obstacle.name);
  auto placed = std::make_shared<Obstacle>(obstacle);
  placed->terrain = std::uint32_t{*terrain};
  place_by_name_[placed->name] = own_obstacles_->size();
  own_obstacles_->push_back(std::move(placed));
  MarkStale(obstacle.rects);
  return absl::OkStatus();
}

absl::Status Draft::Apply(const RemoveObstacle& removal) {
  if (Lift(removal.name)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the map has no obstacle named '{}'; nothing was changed", removal.name));
}

void Draft::ShareGround(int number, std::shared_ptr<const CellTiles::Tile> tile) {
  EditGround().Share(number, std::move(tile));
}

absl::StatusOr<TerrainId> Draft::Check(const TerrainRef& terrain,
                                       const std::vector<Rect>& rects) const {
  for (const Rect& rect : rects) {
    if (absl::Status status = CheckOnMap(rect, base_.ground); !status.ok()) return status;
  }
  return base_.content().legend().Find(terrain);
}

CellTiles::Editor& Draft::EditGround() {
  return ground_ ? *ground_ : ground_.emplace(base_.ground);
}

void Draft::EditObstacles() {
  if (own_obstacles_ != nullptr) return;
  auto copy = std::make_shared<Obstacles>(*obstacles_);
  place_by_name_.reserve(copy->size());
  for (std::size_t i = 0; i < copy->size(); ++i) place_by_name_[(*copy)[i]->name] = i;
  own_obstacles_ = copy.get();
  obstacles_ = std::move(copy);
}

bool Draft::Lift(std::string_view name) {
  EditObstacles();
  const auto found = place_by_name_.find(name);
  if (found == place_by_name_.end()) return false;
  const std::shared_ptr<const Obstacle> lifted = std::move((*own_obstacles_)[found->second]);
  place_by_name_.erase(found);
  MarkStale(lifted->rects);
  return true;
}

void Draft::MarkStale(const std::vector<Rect>& rects) {
  const Tiling& tiling = base_.ground.tiling();
  stale_.resize(tiling.count());
  for (const Rect& rect : rects) {
    ForEachTileUnder(tiling, rect, [&](int number) { stale_[number] = true; });
  }
}

// Each tile that may look different starts again from the ground, and takes the obstacles in order.
CellTiles Draft::CoverWithObstacles(const CellTiles& ground) {
  const Tiling& tiling = ground.tiling();
  stale_.resize(tiling.count());
  for (const int number : ground.TilesChangedSince(base_.ground)) stale_[number] = true;

  CellTiles::Editor shown(base_.content().cells());
  for (int number = 0; number < tiling.count(); ++number) {
    if (stale_[number]) shown.Share(number, ground.shared_tile(number));
  }
  for (const auto& obstacle : *obstacles_) {
    const auto terrain = static_cast<TerrainId>(std::get<std::uint32_t>(obstacle->terrain));
    for (const Rect& rect : obstacle->rects) {
      ForEachTileUnder(tiling, rect, [&](int number) {
        if (stale_[number]) shown.Fill(Overlap(rect, tiling.Area(number)), terrain);
      });
    }
  }
  return std::move(shown).Finish();
}

MapState Draft::Finish(std::uint64_t version) && {
  MapState next = base_;
  if (ground_) next.ground = std::move(*ground_).Finish();
  if (own_obstacles_ != nullptr) std::erase(*own_obstacles_, nullptr);
  next.obstacles = obstacles_;
  next.logged_cells += painted_cells_;

  MapSnapshot snapshot = *base_.snapshot;
  snapshot.version = version;
  const CellTiles shown = obstacles_->empty() ? next.ground : CoverWithObstacles(next.ground);
  snapshot.content = base_.content().With(next.ground, shown, base_.content().links());
  next.snapshot = std::make_shared<MapSnapshot>(std::move(snapshot));
  return next;
}

}  // namespace wayline::server
