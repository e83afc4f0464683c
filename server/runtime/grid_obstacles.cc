#include "server/runtime/grid_obstacles.h"

#include "server/catalog/map_body.h"

namespace wayline::server {

GridObstacles ObstaclesOf(const MapSnapshot& snapshot) {
  const MapBody& body = *snapshot.body;
  GridObstacles obstacles;
  for (const auto& obstacle : body.obstacles()) {
    const auto terrain = static_cast<TerrainId>(std::get<std::uint32_t>(obstacle->terrain));
    obstacles.all.push_back({obstacle->name, terrain, obstacle->rects});
  }
  obstacles.without = [&body](auto names) -> absl::StatusOr<ContentPtr> {
    std::vector<Change> removals;
    for (const std::string_view name : names) {
      removals.emplace_back(RemoveObstacle{std::string(name)});
    }
    const absl::StatusOr<EditedBody> edited = body.Apply(removals, IfMissing::kRefuse);
    if (!edited.ok()) return edited.status();
    MapSnapshot shown;
    edited->body->ShowIn(shown);
    return shown.content;
  };
  return obstacles;
}

}  // namespace wayline::server
