#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "absl/status/statusor.h"
#include "wayline/map_data.h"

namespace wayline::bench {

using Random = std::mt19937_64;

// The largest set of positions that a unit can walk between in straight steps, so that any two are
// connected under every diagonal rule.
class Region {
 public:
  // Fails if the unit can stand nowhere.
  static absl::StatusOr<Region> Largest(const MapData& map, const v1::Profile& profile);

  std::uint64_t size() const { return size_; }
  bool Contains(Cell cell) const;
  Cell Draw(Random& random) const { return samples_[random() % samples_.size()]; }
  // A position at most `radius` away on each axis; `centre` if few are.
  Cell DrawNear(Cell centre, int radius, Random& random) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::uint64_t size_ = 0;
  std::vector<bool> members_;
  // Every position, or an even spread of those of a huge region.
  std::vector<Cell> samples_;
};

}  // namespace wayline::bench
