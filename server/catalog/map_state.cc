#include "server/catalog/map_state.h"

namespace wayline::server {

MapState MapState::Unedited(std::shared_ptr<const Image> image, ContentPtr content) {
  CellTiles ground = content->cells();
  return {.snapshot = std::make_shared<MapSnapshot>(MapSnapshot{.content = std::move(content)}),
          .ground = std::move(ground),
          .obstacles = std::make_shared<Obstacles>(),
          .image = std::move(image)};
}

void MapState::Rename(std::string name, std::uint64_t uid, std::uint64_t version) {
  snapshot = std::make_shared<MapSnapshot>(
      MapSnapshot{std::move(name), uid, version, snapshot->content, !forked_from.empty()});
}

MapInfo MapState::Info() const {
  return {.name = snapshot->name,
          .uid = uid(),
          .version = version(),
          .width = ground.width(),
          .height = ground.height(),
          .legend = content().legend().terrains(),
          .placement = content().placement(),
          .blocked_cells = content().BlockedCells(),
          .lifetime = lifetime,
          .forked_from = forked_from,
          .snapshot = snapshot};
}

MapHead MapState::Head(std::uint64_t checkpoint_version) const {
  return {.name = snapshot->name,
          .uid = uid(),
          .version = version(),
          .image = image->id,
          .checkpoint_version = checkpoint_version,
          .blocked_cells = content().BlockedCells(),
          .forked_from = forked_from};
}

Checkpoint MapState::DifferenceFromImage() const {
  Checkpoint checkpoint;
  const CellTiles& original = image->content->cells();
  for (const int number : ground.TilesChangedSince(original)) {
    if (ground.tile(number) == original.tile(number)) continue;
    checkpoint.tiles.emplace_back(number, ground.tile(number));
  }
  for (const auto& obstacle : *obstacles) checkpoint.obstacles.push_back(*obstacle);
  return checkpoint;
}

std::size_t MapState::OverheadBytes() const {
  constexpr std::size_t kFixedBytes = 2048;
  const std::size_t table = ground.tiling().count() * sizeof(ground.shared_tile(0));
  std::size_t bytes = kFixedBytes + (obstacles->empty() ? table : 2 * table);
  for (const auto& obstacle : *obstacles) {
    bytes += sizeof(Obstacle) + obstacle->name.size() + obstacle->rects.size() * sizeof(Rect);
  }
  return bytes;
}

}  // namespace wayline::server
