#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "server/catalog/map_state.h"

namespace wayline::server {

// The next state of a map, in the making. It shares with `base`, which must outlive it, every tile
// that it leaves alone. After an error it must be discarded.
class Draft {
 public:
  explicit Draft(const MapState& base) : base_(base), obstacles_(base.obstacles) {}

  // Refuses an unknown terrain or obstacle, and any cell off the map.
  absl::Status Apply(std::span<const Change> changes);
  // Replaces a whole tile under the obstacles.
  void ShareGround(int number, std::shared_ptr<const CellTiles::Tile> tile);

  MapState Finish(std::uint64_t version) &&;

 private:
  absl::Status Apply(const Paint& paint);
  absl::Status Apply(const Obstacle& obstacle);
  absl::Status Apply(const RemoveObstacle& removal);

  absl::StatusOr<TerrainId> Check(const TerrainRef& terrain, const std::vector<Rect>& rects) const;
  CellTiles::Editor& EditGround();
  void EditObstacles();
  // Whether there was such an obstacle.
  bool Lift(std::string_view name);
  void MarkStale(const std::vector<Rect>& rects);
  CellTiles CoverWithObstacles(const CellTiles& ground);

  const MapState& base_;
  std::optional<CellTiles::Editor> ground_;
  std::int64_t painted_cells_ = 0;

  std::shared_ptr<const Obstacles> obstacles_;
  Obstacles* own_obstacles_ = nullptr;  // Those, once copied. A lifted one leaves a null.
  absl::flat_hash_map<std::string_view, std::size_t> place_by_name_;
  std::vector<bool> stale_;  // By tile: an obstacle there came or went.
};

}  // namespace wayline::server
