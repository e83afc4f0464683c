#include "client/bench/mesh_region.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <span>
#include <utility>

#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

// So many points vote on which part is the largest.
constexpr std::size_t kVoters = 24;

std::vector<Vector3> SpreadOver(const Mesh& mesh, std::size_t count, Random& random) {
  std::vector<Mesh::Triangle> triangles;
  std::vector<double> areas;  // Running totals.
  const auto add = [&](const Mesh::Triangle& corners) {
    const Vector3 a = mesh.vertices[corners[0]];
    const Vector3 b = mesh.vertices[corners[1]];
    const Vector3 c = mesh.vertices[corners[2]];
    triangles.push_back(corners);
    areas.push_back((areas.empty() ? 0 : areas.back()) +
                    std::abs((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)));
  };
  for (const Mesh::Polygon& polygon : mesh.polygons) {
    std::ranges::for_each(polygon.detail, add);
    for (std::size_t i = 2; polygon.detail.empty() && i < polygon.corners.size(); ++i) {
      add({polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]});
    }
  }
  std::vector<Vector3> points;
  std::uniform_real_distribution<double> share;
  while (!triangles.empty() && points.size() < count) {
    const auto drawn = std::ranges::lower_bound(areas, share(random) * areas.back());
    const double root = std::sqrt(share(random));
    const double across = share(random);
    const std::array<double, 3> weights = {1 - root, root * across, root * (1 - across)};
    Vector3& point = points.emplace_back();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Vector3 corner = mesh.vertices[triangles[drawn - areas.begin()][i]];
      point = {point.x + weights[i] * corner.x, point.y + weights[i] * corner.y,
               point.z + weights[i] * corner.z};
    }
  }
  return points;
}

// Those of `points` that lead to `hub` and back, without being snapped.
absl::StatusOr<std::vector<Vector3>> JoinedTo(const Client& client, const v1::Group& like,
                                              Vector3 hub, std::span<const Vector3> points) {
  constexpr std::size_t kPointsInBatch = 4096;
  std::vector<Vector3> joined;
  for (std::size_t first = 0; first < points.size(); first += kPointsInBatch) {
    const auto part = points.subspan(first, std::min(kPointsInBatch, points.size() - first));
    v1::Group group;
    group.set_map(like.map());
    *group.mutable_profile() = like.profile();
    group.mutable_mesh_options()->set_snap_radius(0);
    for (const Vector3 point : part) AddMeshReachable(group, hub, point);
    for (const Vector3 point : part) AddMeshReachable(group, point, hub);
    const Results results = client.Answer(std::move(group));
    for (const v1::Result& result : results) MAPS_RETURN_IF_ERROR(StatusOf(result));
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (results[i].reachable().reachable() && results[part.size() + i].reachable().reachable()) {
        joined.push_back(part[i]);
      }
    }
  }
  return joined;
}

}  // namespace

absl::StatusOr<MeshRegion> MeshRegion::Largest(const Client& client, const v1::Group& like,
                                               std::size_t samples, Random& random) {
  MAPS_ASSIGN_OR_RETURN(const MeshData map, client.ReadMesh(like.map()));
  const std::vector<Vector3> points = SpreadOver(*map.mesh, samples, random);
  const auto voters = std::span(points).first(std::min(kVoters, points.size()));
  std::vector<Vector3> winners;
  for (const Vector3 hub : voters) {
    if (2 * winners.size() >= voters.size()) break;
    MAPS_ASSIGN_OR_RETURN(std::vector<Vector3> joined, JoinedTo(client, like, hub, voters));
    if (joined.size() > winners.size()) winners = std::move(joined);
  }
  MeshRegion region;
  if (!winners.empty()) {
    MAPS_ASSIGN_OR_RETURN(region.points_, JoinedTo(client, like, winners.front(), points));
  }
  if (region.points_.empty()) {
    return absl::FailedPreconditionError("this unit can stand on next to none of the mesh");
  }
  std::ranges::sort(region.points_, {}, &Vector3::x);
  return region;
}

Vector3 MeshRegion::DrawNear(Vector3 centre, int radius, Random& random) const {
  const auto first = std::ranges::lower_bound(points_, centre.x - radius, {}, &Vector3::x);
  const auto end = std::ranges::upper_bound(points_, centre.x + radius, {}, &Vector3::x);
  for (int tries = 0; tries < 256 && first != end; ++tries) {
    const Vector3 point = first[random() % (end - first)];
    if (std::abs(point.y - centre.y) <= radius && std::abs(point.z - centre.z) <= radius) {
      return point;
    }
  }
  return centre;
}

}  // namespace wayline::bench
