#pragma once

#include <cstdint>
#include <memory>
#include <ostream>
#include <utility>
#include <vector>

#include "server/spaces/mesh/mesh_view.h"

// Meshes for tests, drawn face by face with no shared vertices.

namespace wayline::server {

inline constexpr std::uint32_t kMudTerrain = 1;  // "m", which costs 3.

struct TestFace {
  std::vector<Point3> corners;
  std::uint32_t terrain = 0;
};

inline TestFace Slab(Point2 least, Point2 most, double y = 0, std::uint32_t terrain = 0) {
  return {{{least.x, y, least.z}, {most.x, y, least.z}, {most.x, y, most.z}, {least.x, y, most.z}},
          terrain};
}

inline MeshSource SourceOf(const std::vector<TestFace>& faces, double join_height = 0) {
  MeshSource source{{{"."}, {"m", 3, false, "mud"}}, join_height};
  for (const auto& [corners, terrain] : faces) {
    source.corner_counts.push_back(corners.size());
    source.terrains.push_back(terrain);
    for (const Point3 corner : corners) {
      source.corners.push_back(source.vertices.size());
      source.vertices.push_back(corner);
    }
  }
  return source;
}

inline MeshPtr MeshOf(const std::vector<TestFace>& faces, double join_height = 0) {
  return MeshContent::Create(SourceOf(faces, join_height)).value();
}

inline MeshView ViewOfMesh(MeshPtr mesh, const Profile& profile = {.takes_links = true}) {
  return MeshView::Create(std::make_shared<MapSnapshot>(MapSnapshot{.mesh = std::move(mesh)}),
                          profile)
      .value();
}

// Both points must stand on the mesh.
inline bool Leads(const MeshView& view, Point3 from, Point3 to) {
  return view.Reaches(view.StandAt(from).value(), view.StandAt(to).value());
}

inline MeshPtr Placing(const MeshPtr& mesh, const std::vector<MeshObstacle>& obstacles,
                       const std::vector<MeshLink>& links = {}) {
  MeshObstacles::Editor next_obstacles(mesh->obstacles());
  for (const MeshObstacle& obstacle : obstacles) next_obstacles.Put(mesh->Fit(obstacle).value());
  MeshLinks::Editor next_links(mesh->links());
  for (const MeshLink& link : links) next_links.Put(mesh->Fit(link).value());
  return mesh->With(std::move(next_obstacles).Finish(), std::move(next_links).Finish()).value();
}

inline void PrintTo(const Point3& point, std::ostream* out) { *out << DescribePoint(point); }

}  // namespace wayline::server
