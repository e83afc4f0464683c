#include "viewer/model/traffic_heat.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace wayline::viewer {

TrafficHeat::TrafficHeat(const MapCopy& map)
    : bounds_(map.scene() ? map.scene()->bounds() : Bounds{{}, Grid(map.info().layout()).size()}) {
  constexpr double kSquaresAcross = 128;
  const auto& [least, most] = bounds_;
  side_ = std::max({most.x - least.x, most.y - least.y, 1e-3}) / kSquaresAcross;
  side_ = map.scene() ? std::max(side_, 0.5) : std::ceil(side_);
}

void TrafficHeat::Add(const RecordShape& shape) {
  for (const PathShape& line : shape.lines) {
    for (const std::vector<Point>& walk : line.walks) CountWalk(walk);
  }
  for (const Unit& unit : shape.units) {
    if (unit.state == Unit::State::kFailed || unit.state == Unit::State::kPartWay) {
      Count(unit.at, kFailures);
    } else if (unit.at != unit.from || unit.velocity != Vector2{}) {
      Count(unit.at, kTraffic);
    }
  }
}

void TrafficHeat::Clear() {
  index_.clear();
  squares_.clear();
  most_ = {};
}

// A game may ask about any position at all.
bool TrafficHeat::IsOnMap(Point point) const {
  constexpr double kSlack = 2;
  const auto& [least, most] = bounds_;
  return point.x >= least.x && point.x <= most.x && point.y >= least.y && point.y <= most.y &&
         point.height >= least.height - kSlack && point.height <= most.height + kSlack &&
         point.floor >= 0 && point.floor < 64;
}

TrafficHeat::Key TrafficHeat::KeyOf(Point point) const {
  const double band = std::max(side_, 2.0);
  return {
      static_cast<int>((point.x - bounds_.least.x) / side_),
      static_cast<int>((point.y - bounds_.least.y) / side_),
      point.floor + static_cast<int>(std::lround((point.height - bounds_.least.height) / band))};
}

const TrafficHeat::Square* TrafficHeat::At(Point point) const {
  const auto found = IsOnMap(point) ? index_.find(KeyOf(point)) : index_.end();
  return found == index_.end() ? nullptr : &squares_[found->second];
}

void TrafficHeat::Count(Point point, Layer layer) {
  if (!IsOnMap(point)) return;
  const Key key = KeyOf(point);
  const auto [entry, is_new] = index_.try_emplace(key, squares_.size());
  if (is_new) {
    squares_.push_back({{bounds_.least.x + (key[0] + 0.5) * side_,
                         bounds_.least.y + (key[1] + 0.5) * side_, point.floor, point.height}});
  }
  most_[layer] = std::max(most_[layer], ++squares_[entry->second].counts[layer]);
}

// Once for each square that the walk enters.
void TrafficHeat::CountWalk(std::span<const Point> walk) {
  std::optional<Key> last;
  for (std::size_t i = 1; i < walk.size(); ++i) {
    if (!IsOnMap(walk[i - 1]) || !IsOnMap(walk[i])) continue;
    const int steps = static_cast<int>(std::ceil(Distance(walk[i - 1], walk[i]) / side_)) + 1;
    for (int step = 0; step <= steps; ++step) {
      const Point point = Between(walk[i - 1], walk[i], static_cast<double>(step) / steps);
      const Key key = KeyOf(point);
      if (std::exchange(last, key) != key) Count(point, kTraffic);
    }
  }
}

}  // namespace wayline::viewer
