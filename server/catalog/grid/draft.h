#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "server/catalog/map_body.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// Between a link as users name it and as a grid holds it. The error names an end off the map.
absl::StatusOr<Link> OnSheet(const PlacedLink& link, const Floors& floors);
PlacedLink OnFloors(const Link& link, const Floors& floors);

// Puts the list on the memory budget's books. The obstacles in it are there already.
std::shared_ptr<const Obstacles> CountObstacles(Obstacles obstacles);

// The next state of a grid, in the making. It shares with `before`, which must outlive it, every
// tile, obstacle and link that it leaves alone. After an error it must be discarded.
class Draft {
 public:
  struct Result {
    CellTiles ground;
    CellTiles shown;
    Links links;
    std::shared_ptr<const Obstacles> obstacles;
    std::vector<std::size_t> ignored;  // As in EditedBody.
  };

  // `before` shows `obstacles` on its ground.
  Draft(const MapContent& before, std::shared_ptr<const Obstacles> obstacles, IfMissing if_missing);

  // Refuses an unknown terrain, obstacle or link, and any cell off the map. `changes` is a range of
  // Change, or of one of its types.
  template <typename Changes>
  absl::Status Apply(const Changes& changes) {
    for (const auto& change : changes) {
      if (absl::Status status = ApplyOne(change); !status.ok()) return status;
      ++applied_;
    }
    return absl::OkStatus();
  }
  // Replaces a whole tile under the obstacles.
  void ShareGround(int number, std::shared_ptr<const CellTiles::Tile> tile);

  // As in EditedBody, of all the changes so far.
  double replay_work() const { return replay_work_; }

  Result Finish() &&;

 private:
  absl::Status ApplyOne(const Change& change);
  absl::Status ApplyOne(const Paint& paint);
  absl::Status ApplyOne(const Obstacle& obstacle);
  absl::Status ApplyOne(const RemoveObstacle& removal);
  absl::Status ApplyOne(const PlacedLink& link);
  absl::Status ApplyOne(const RemoveLink& removal);
  static absl::Status ApplyOne(const MeshObstacle& obstacle);
  static absl::Status ApplyOne(const MeshLink& link);

  absl::StatusOr<TerrainId> Check(const TerrainRef& terrain,
                                  const std::vector<FloorRect>& rects) const;
  absl::Status NoteMissing(std::string_view what, std::string_view name);
  CellTiles::Editor& EditGround();
  Links::Editor& EditLinks();
  Obstacles& EditObstacles();
  // Whether there was such an obstacle.
  bool Lift(std::string_view name);
  void MarkStale(const std::vector<FloorRect>& rects);
  CellTiles CoverWithObstacles(const CellTiles& ground, const Obstacles& obstacles);

  const MapContent& before_;
  const CellTiles ground_before_;
  const std::shared_ptr<const Obstacles> obstacles_before_;
  const IfMissing if_missing_;

  std::size_t applied_ = 0;
  std::vector<std::size_t> ignored_;
  double replay_work_ = 0;

  // Each is copied when it is first changed.
  std::optional<CellTiles::Editor> ground_;
  std::optional<Links::Editor> links_;
  std::optional<Obstacles> obstacles_;  // A lifted one leaves a null.
  absl::flat_hash_map<std::string_view, std::size_t> place_by_name_;
  std::vector<bool> stale_;  // By tile: an obstacle there came or went.
};

}  // namespace wayline::server
