#include "viewer/model/hazard_list.h"

#include <utility>

#include "viewer/model/raster.h"

namespace wayline::viewer {

void HazardList::Update(const v1::MapInfo& map) {
  if (auto obstacles = job_.Take()) {
    status_ = obstacles->status();
    hazards_ = std::move(*obstacles).value_or(std::vector<v1::Obstacle>());
    std::erase_if(hazards_, [](const v1::Obstacle& obstacle) { return !obstacle.hazard(); });
  }
  const std::tuple question{connection_.epoch(), map.uid(), map.version()};
  if (job_.running() || !connection_.connected() || question == asked_) return;
  asked_ = question;
  job_.Start(connection_.background(), [client = connection_.client(), name = map.name()] {
    return client.ListObstacles(name);
  });
}

const v1::Obstacle* HazardList::At(Cell cell) const {
  for (const v1::Obstacle& hazard : hazards_) {
    for (const v1::Rect& rect : hazard.rects()) {
      if (Contains(ToRect(rect), cell)) return &hazard;
    }
  }
  return nullptr;
}

}  // namespace wayline::viewer
