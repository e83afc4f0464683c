#include "server/spaces/mesh/geometry.h"

#include <fmt/core.h>

namespace wayline::server {

std::string DescribePoint(Point3 point) {
  return fmt::format("{},{},{}", point.x, point.y, point.z);
}

absl::Status CheckPoint(Point3 point, std::string_view what) {
  for (const double value : {point.x, point.y, point.z}) {
    if (std::abs(value) <= kMaxMeshCoordinate) continue;
    return absl::InvalidArgumentError(
        fmt::format("{} is at {}, but coordinates must be finite and within {:.0f} of 0", what,
                    DescribePoint(point), kMaxMeshCoordinate));
  }
  return absl::OkStatus();
}

}  // namespace wayline::server
