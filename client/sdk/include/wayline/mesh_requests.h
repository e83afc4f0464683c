// As requests.h, for navigation meshes. The client needs MeshFeatures().
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "wayline/v1/maps.pb.h"
#include "wayline/v1/paths.pb.h"
#include "wayline/vectors.h"

namespace wayline {

// These two are answered by `path`.
v1::Query& AddMeshPath(v1::Group& group, Vector3 start, Vector3 goal);
v1::Query& AddMeshPathToNearest(v1::Group& group, Vector3 start, std::span<const Vector3> goals);
// The start, each turn, both ends of each link, and the end.
inline std::vector<Vector3> MeshWaypoints(const v1::PathAnswer& path) {
  return UnpackPoints(path.xyz());
}

// These three by `mesh_point`. A radius of 0 is no limit.
v1::Query& AddMeshNearest(v1::Group& group, Vector3 position);
v1::Query& AddMeshHeight(v1::Group& group, Vector3 position);
v1::Query& AddMeshRandomPoint(v1::Group& group, Vector3 start, double radius, std::uint64_t seed);

v1::Query& AddMeshRaycast(v1::Group& group, Vector3 from, Vector3 to);
v1::Query& AddMeshReachable(v1::Group& group, Vector3 start, Vector3 goal);
v1::Query& AddMeshValidate(v1::Group& group, std::span<const Vector3> path);
// Whether an earlier answer can still be walked, by the same links.
v1::Query& AddMeshValidateAnswer(v1::Group& group, const v1::PathAnswer& path);
v1::Query& AddMeshMatrix(v1::Group& group, std::span<const Vector3> starts,
                         std::span<const Vector3> goals);
v1::Query& AddMeshAssignment(v1::Group& group, std::span<const Vector3> starts,
                             std::span<const Vector3> goals);

// Obstacles and links are removed as on a grid, with AddObstacleRemoval and AddLinkRemoval.

// Between any two opposite corners.
v1::MeshObstacle& AddBox(v1::EditMapRequest& edit, std::string_view name, Vector3 corner,
                         Vector3 opposite);
// Upright, with the centre of its foot at `base`.
v1::MeshObstacle& AddCylinder(v1::EditMapRequest& edit, std::string_view name, Vector3 base,
                              double radius, double height);
v1::MeshLink& AddMeshLink(v1::EditMapRequest& edit, std::string_view name, Vector3 from, Vector3 to,
                          double cost = 1);
v1::MeshLink& AddTwoWayMeshLink(v1::EditMapRequest& edit, std::string_view name, Vector3 from,
                                Vector3 to, double cost = 1);
v1::MeshConnection& AddKeepMeshConnected(v1::EditMapRequest& edit, Vector3 from, Vector3 to);

}  // namespace wayline
