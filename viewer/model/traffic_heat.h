#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "viewer/model/map_copy.h"
#include "viewer/model/record_shape.h"

namespace wayline::viewer {

// How often sampled units have passed each part of a map, and how often they have failed there.
// The parts are squares, on a grid of whole cells, and about 128 of them span the map.
class TrafficHeat {
 public:
  enum Layer { kTraffic, kFailures };

  struct Square {
    Point center;
    std::array<std::uint32_t, 2> counts{};  // By layer.
  };

  TrafficHeat() = default;
  explicit TrafficHeat(const MapCopy& map);

  void Add(const RecordShape& shape);
  void Clear();

  double side() const { return side_; }
  std::span<const Square> squares() const { return squares_; }
  std::uint32_t most(Layer layer) const { return most_[layer]; }
  // Null if nothing has been counted there.
  const Square* At(Point point) const;

 private:
  // The column, the row, and the floor or band of height.
  using Key = std::array<int, 3>;

  bool IsOnMap(Point point) const;
  Key KeyOf(Point point) const;
  void Count(Point point, Layer layer);
  void CountWalk(std::span<const Point> walk);

  Bounds bounds_;
  double side_ = 1;
  std::map<Key, std::size_t> index_;
  std::vector<Square> squares_;
  std::array<std::uint32_t, 2> most_{};
};

}  // namespace wayline::viewer
