#include "viewer/model/obstacle_list.h"

#include <algorithm>
#include <utility>

#include "viewer/model/raster.h"

namespace wayline::viewer {

void ObstacleList::Update(const v1::MapInfo& map) {
  constexpr double kPeriodSeconds = 0.25;
  if (std::exchange(uid_, map.uid()) != map.uid()) {
    job_ = {};
    obstacles_.clear();
    version_ = 0;
    next_list_ = 0;
  }
  if (auto obstacles = job_.Take()) {
    status_ = obstacles->status();
    if (status_.ok()) obstacles_ = **std::move(obstacles);
  }
  stale_ = connection_.connected() && (version_ != map.version() || epoch_ != connection_.epoch());
  if (!stale_ || job_.running() || connection_.now() < next_list_) return;
  epoch_ = connection_.epoch();
  version_ = map.version();
  next_list_ = connection_.now() + kPeriodSeconds;
  job_.Start(connection_.background(), [client = connection_.client(), name = map.name()] {
    return client.ListObstacles(name);
  });
}

std::vector<const v1::Obstacle*> ObstacleList::At(Cell cell) const {
  const auto covers = [&](const v1::Rect& rect) { return Contains(ToRect(rect), cell); };
  std::vector<const v1::Obstacle*> found;
  for (const v1::Obstacle& obstacle : obstacles_) {
    if (std::ranges::any_of(obstacle.rects(), covers)) found.push_back(&obstacle);
  }
  return found;
}

}  // namespace wayline::viewer
