#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "client/bench/region.h"
#include "wayline/client.h"

namespace wayline::bench {

// Points spread evenly over the largest part of a mesh in which a unit can get from each to every
// other. The server says which those are, since only it knows how the polygons join.
class MeshRegion {
 public:
  // Tries `samples` points, for the unit and the map of `like`. Fails if it can stand on none.
  static absl::StatusOr<MeshRegion> Largest(const Client& client, const v1::Group& like,
                                            std::size_t samples, Random& random);

  Vector3 Draw(Random& random) const { return points_[random() % points_.size()]; }
  // A point at most `radius` away on each axis; `centre` if few are.
  Vector3 DrawNear(Vector3 centre, int radius, Random& random) const;

 private:
  std::vector<Vector3> points_;  // In order of x.
};

}  // namespace wayline::bench
