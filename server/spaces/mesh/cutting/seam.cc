#include "server/spaces/mesh/cutting/seam.h"

#include <algorithm>
#include <tuple>

namespace wayline::server {

void Seam::Settle() {
  std::ranges::sort(stations_, {}, [](const Station& station) {
    return std::tuple(station.along, station.at.x, station.at.z);
  });
  std::size_t kept = 0;
  for (const Station& station : stations_) {
    if (station.along - stations_[kept].along > kSamePoint) stations_[++kept] = station;
  }
  stations_.resize(kept + 1);
}

std::size_t Seam::Find(Point2 at) const {
  const double along = Along(at);
  const auto is_before = [&](const Station& station) { return along - station.along > kSamePoint; };
  return std::partition_point(stations_.begin(), stations_.end() - 1, is_before) -
         stations_.begin();
}

}  // namespace wayline::server
