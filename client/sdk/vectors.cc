#include "wayline/vectors.h"

namespace wayline {

std::vector<Vector3> UnpackPoints(const PackedPoints& xyz) {
  std::vector<Vector3> points;
  points.reserve(xyz.size() / 3);
  for (int i = 0; i + 2 < xyz.size(); i += 3) points.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  return points;
}

void AppendPoints(PackedPoints* xyz, std::span<const Vector3> points) {
  for (const Vector3& point : points) {
    for (const double coordinate : {point.x, point.y, point.z}) xyz->Add(coordinate);
  }
}

}  // namespace wayline
