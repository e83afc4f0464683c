#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "absl/status/statusor.h"
#include "wayline/map_data.h"

namespace wayline::bench {

using Random = std::mt19937_64;

// The largest set of positions in which a unit can get from each to every other, by the map's links
// and by steps that are legal under every diagonal rule.
class Region {
 public:
  // Fails if the unit can stand nowhere.
  static absl::StatusOr<Region> Largest(const MapData& map, const v1::Profile& profile);

  const v1::Layout& layout() const { return layout_; }
  std::uint64_t size() const { return size_; }
  bool Contains(Cell cell) const;
  Cell Draw(Random& random) const { return samples_[random() % samples_.size()]; }
  // A position on its floor at most `radius` away on each axis; `centre` if few are.
  Cell DrawNear(Cell centre, int radius, Random& random) const;

 private:
  v1::Layout layout_;
  std::uint64_t size_ = 0;
  std::vector<bool> members_;
  // Every position, or an even spread of those of a huge region.
  std::vector<Cell> samples_;
};

}  // namespace wayline::bench
