#include "server/catalog/grid/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/world/counted.h"

namespace wayline::server {
namespace {

// A checkpoint pays once the log has painted the whole map, or placed all its links, this often.
constexpr double kRewritesPerCheckpoint = 4;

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

void FillWherePassable(const Rect& area, TerrainId terrain, const Legend& legend,
                       CellTiles::Editor& cells) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (!legend[cells.At({x, y})].blocked) cells.Set({x, y}, terrain);
    }
  }
}

}  // namespace

absl::StatusOr<Link> OnSheet(const PlacedLink& link, const Floors& floors) {
  if (floors.Contains(link.from) && floors.Contains(link.to)) {
    return link.Between(floors.ToSheet(link.from), floors.ToSheet(link.to));
  }
  const Place stray = floors.Contains(link.from) ? link.to : link.from;
  return floors.Locate(stray, fmt::format("in the link '{}', the cell", link.name)).status();
}

PlacedLink OnFloors(const Link& link, const Floors& floors) {
  return link.Between(floors.ToPlace(link.from), floors.ToPlace(link.to));
}

std::shared_ptr<const Obstacles> CountObstacles(Obstacles obstacles) {
  const std::size_t bytes = obstacles.capacity() * sizeof(Obstacles::value_type);
  return MakeCounted(std::move(obstacles), bytes);
}

Draft::Draft(const MapContent& before, std::shared_ptr<const Obstacles> obstacles,
             IfMissing if_missing)
    : before_(before),
      ground_before_(before.ground()->cells()),
      obstacles_before_(std::move(obstacles)),
      if_missing_(if_missing) {}

absl::Status Draft::ApplyOne(const Change& change) {
  return std::visit([this](const auto& each) { return this->ApplyOne(each); }, change);
}

absl::Status Draft::ApplyOne(const Paint& paint) {
  const absl::StatusOr<TerrainId> terrain = Check(paint.terrain, paint.rects);
  if (!terrain.ok()) return terrain.status();
  const double map_cells = static_cast<double>(ground_before_.tiling().count()) * kTileCells;
  for (const FloorRect& rect : paint.rects) {
    EditGround().Fill(before_.floors().RectOnSheet(rect), *terrain);
    replay_work_ += rect.width * rect.height / (kRewritesPerCheckpoint * map_cells);
  }
  return absl::OkStatus();
}

absl::Status Draft::ApplyOne(const Obstacle& obstacle) {
  const absl::StatusOr<TerrainId> terrain = Check(obstacle.terrain, obstacle.rects);
  if (!terrain.ok()) return terrain.status();
  Lift(obstacle.name);
  auto placed =
      MakeCounted(obstacle, obstacle.name.size() + obstacle.rects.size() * sizeof(FloorRect));
  placed->terrain = std::uint32_t{*terrain};
  Obstacles& obstacles = EditObstacles();
  place_by_name_[placed->name] = obstacles.size();
  obstacles.push_back(std::move(placed));
  MarkStale(obstacle.rects);
  return absl::OkStatus();
}

absl::Status Draft::ApplyOne(const RemoveObstacle& removal) {
  return Lift(removal.name) ? absl::OkStatus() : NoteMissing("obstacle", removal.name);
}

absl::Status Draft::ApplyOne(const PlacedLink& link) {
  absl::StatusOr<Link> on_sheet = OnSheet(link, before_.floors());
  if (!on_sheet.ok()) return on_sheet.status();
  EditLinks().Put(*std::move(on_sheet));
  replay_work_ += 1 / (kRewritesPerCheckpoint * kMaxLinks);
  return absl::OkStatus();
}

absl::Status Draft::ApplyOne(const RemoveLink& removal) {
  return EditLinks().Remove(removal.name) ? absl::OkStatus() : NoteMissing("link", removal.name);
}

absl::Status Draft::ApplyOne(const MeshObstacle& obstacle) {
  return absl::InvalidArgumentError(
      fmt::format("the obstacle '{}' is a box or a cylinder, but the map is a grid; give it cells",
                  obstacle.name));
}

absl::Status Draft::ApplyOne(const MeshLink& link) {
  return absl::InvalidArgumentError(fmt::format(
      "the link '{}' joins points of a mesh, but the map is a grid; give it cells", link.name));
}

void Draft::ShareGround(int number, std::shared_ptr<const CellTiles::Tile> tile) {
  EditGround().Share(number, std::move(tile));
}

absl::StatusOr<TerrainId> Draft::Check(const TerrainRef& terrain,
                                       const std::vector<FloorRect>& rects) const {
  for (const auto& [x, y, width, height, floor] : rects) {
    const absl::StatusOr<Rect> area = before_.floors().Locate({x, y, width, height}, floor);
    if (!area.ok()) return area.status();
  }
  return before_.legend().Find(terrain);
}

absl::Status Draft::NoteMissing(std::string_view what, std::string_view name) {
  if (if_missing_ == IfMissing::kRefuse) return Missing(what, name);
  ignored_.push_back(applied_);
  return absl::OkStatus();
}

CellTiles::Editor& Draft::EditGround() {
  return ground_ ? *ground_ : ground_.emplace(ground_before_);
}

Links::Editor& Draft::EditLinks() { return links_ ? *links_ : links_.emplace(before_.links()); }

Obstacles& Draft::EditObstacles() {
  if (obstacles_) return *obstacles_;
  Obstacles& copy = obstacles_.emplace(*obstacles_before_);
  place_by_name_.reserve(copy.size());
  for (std::size_t i = 0; i < copy.size(); ++i) place_by_name_[copy[i]->name] = i;
  return copy;
}

bool Draft::Lift(std::string_view name) {
  Obstacles& obstacles = EditObstacles();
  const auto found = place_by_name_.find(name);
  if (found == place_by_name_.end()) return false;
  const std::shared_ptr<const Obstacle> lifted = std::move(obstacles[found->second]);
  place_by_name_.erase(found);
  MarkStale(lifted->rects);
  return true;
}

void Draft::MarkStale(const std::vector<FloorRect>& rects) {
  const Tiling& tiling = ground_before_.tiling();
  stale_.resize(tiling.count());
  for (const FloorRect& rect : rects) {
    ForEachTileUnder(tiling, before_.floors().RectOnSheet(rect),
                     [&](int number) { stale_[number] = true; });
  }
}

// Each tile that may look different starts again from the ground, and takes the obstacles in order.
CellTiles Draft::CoverWithObstacles(const CellTiles& ground, const Obstacles& obstacles) {
  if (obstacles.empty()) return ground;
  if (!ground_ && stale_.empty()) return before_.cells();
  const Tiling& tiling = ground.tiling();
  stale_.resize(tiling.count());
  for (const int number : ground.TilesChangedSince(ground_before_)) stale_[number] = true;

  CellTiles::Editor shown(before_.cells());
  for (int number = 0; number < tiling.count(); ++number) {
    if (stale_[number]) shown.Share(number, ground.shared_tile(number));
  }
  for (const auto& obstacle : obstacles) {
    const auto terrain = static_cast<TerrainId>(std::get<std::uint32_t>(obstacle->terrain));
    for (const FloorRect& rect : obstacle->rects) {
      const Rect area = before_.floors().RectOnSheet(rect);
      ForEachTileUnder(tiling, area, [&](int number) {
        if (!stale_[number]) return;
        const Rect part = Overlap(area, tiling.Area(number));
        if (obstacle->hazard) {
          FillWherePassable(part, terrain, before_.legend(), shown);
        } else {
          shown.Fill(part, terrain);
        }
      });
    }
  }
  return std::move(shown).Finish();
}

Draft::Result Draft::Finish() && {
  std::shared_ptr<const Obstacles> obstacles = obstacles_before_;
  if (obstacles_ && !stale_.empty()) {
    std::erase(*obstacles_, nullptr);
    obstacles_->shrink_to_fit();
    obstacles = CountObstacles(*std::move(obstacles_));
  }
  CellTiles ground = ground_ ? std::move(*ground_).Finish() : ground_before_;
  CellTiles shown = CoverWithObstacles(ground, *obstacles);
  return {std::move(ground), std::move(shown),
          links_ ? std::move(*links_).Finish() : before_.links(), std::move(obstacles),
          std::move(ignored_)};
}

}  // namespace wayline::server
