#include "wayline/mesh_requests.h"

#include <algorithm>
#include <string>

namespace wayline {
namespace {

v1::MeshObstacle& AddMeshObstacle(v1::EditMapRequest& edit, std::string_view name) {
  v1::MeshObstacle& obstacle = *edit.add_changes()->mutable_place_mesh_obstacle();
  obstacle.set_name(std::string(name));
  return obstacle;
}

}  // namespace

v1::Query& AddMeshPath(v1::Group& group, Vector3 start, Vector3 goal) {
  return AddMeshPathToNearest(group, start, {&goal, 1});
}

v1::Query& AddMeshPathToNearest(v1::Group& group, Vector3 start, std::span<const Vector3> goals) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_path()->mutable_start(), start);
  for (const Vector3& goal : goals) SetVector(query.mutable_mesh_path()->add_goals(), goal);
  return query;
}

v1::Query& AddMeshNearest(v1::Group& group, Vector3 position) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_nearest()->mutable_position(), position);
  return query;
}

v1::Query& AddMeshHeight(v1::Group& group, Vector3 position) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_height()->mutable_position(), position);
  return query;
}

v1::Query& AddMeshRandomPoint(v1::Group& group, Vector3 start, double radius, std::uint64_t seed) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_random_point()->mutable_start(), start);
  query.mutable_mesh_random_point()->set_radius(radius);
  query.mutable_mesh_random_point()->set_seed(seed);
  return query;
}

v1::Query& AddMeshRaycast(v1::Group& group, Vector3 from, Vector3 to) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_raycast()->mutable_from(), from);
  SetVector(query.mutable_mesh_raycast()->mutable_to(), to);
  return query;
}

v1::Query& AddMeshReachable(v1::Group& group, Vector3 start, Vector3 goal) {
  v1::Query& query = *group.add_queries();
  SetVector(query.mutable_mesh_reachable()->mutable_start(), start);
  SetVector(query.mutable_mesh_reachable()->mutable_goal(), goal);
  return query;
}

v1::Query& AddMeshValidate(v1::Group& group, std::span<const Vector3> path) {
  v1::Query& query = *group.add_queries();
  AppendPoints(query.mutable_mesh_validate()->mutable_xyz(), path);
  return query;
}

v1::Query& AddMeshValidateAnswer(v1::Group& group, const v1::PathAnswer& path) {
  v1::Query& query = AddMeshValidate(group, MeshWaypoints(path));
  *query.mutable_mesh_validate()->mutable_links() = path.links();
  return query;
}

v1::Query& AddMeshMatrix(v1::Group& group, std::span<const Vector3> starts,
                         std::span<const Vector3> goals) {
  v1::Query& query = *group.add_queries();
  AppendPoints(query.mutable_mesh_matrix()->mutable_starts_xyz(), starts);
  AppendPoints(query.mutable_mesh_matrix()->mutable_goals_xyz(), goals);
  return query;
}

v1::Query& AddMeshAssignment(v1::Group& group, std::span<const Vector3> starts,
                             std::span<const Vector3> goals) {
  v1::Query& query = AddMeshMatrix(group, starts, goals);
  query.mutable_mesh_matrix()->set_assign(true);
  query.mutable_mesh_matrix()->set_omit_costs(true);
  return query;
}

v1::MeshObstacle& AddBox(v1::EditMapRequest& edit, std::string_view name, Vector3 corner,
                         Vector3 opposite) {
  // Swapping, unlike taking the least and the greatest, keeps a NaN for the server to refuse.
  for (double Vector3::*axis : {&Vector3::x, &Vector3::y, &Vector3::z}) {
    if (corner.*axis > opposite.*axis) std::swap(corner.*axis, opposite.*axis);
  }
  v1::MeshObstacle& obstacle = AddMeshObstacle(edit, name);
  SetVector(obstacle.mutable_box()->mutable_min(), corner);
  SetVector(obstacle.mutable_box()->mutable_max(), opposite);
  return obstacle;
}

v1::MeshObstacle& AddCylinder(v1::EditMapRequest& edit, std::string_view name, Vector3 base,
                              double radius, double height) {
  v1::MeshObstacle& obstacle = AddMeshObstacle(edit, name);
  SetVector(obstacle.mutable_cylinder()->mutable_base(), base);
  obstacle.mutable_cylinder()->set_radius(radius);
  obstacle.mutable_cylinder()->set_height(height);
  return obstacle;
}

v1::MeshLink& AddMeshLink(v1::EditMapRequest& edit, std::string_view name, Vector3 from, Vector3 to,
                          double cost) {
  v1::MeshLink& link = *edit.add_changes()->mutable_place_mesh_link();
  link.set_name(std::string(name));
  SetVector(link.mutable_from(), from);
  SetVector(link.mutable_to(), to);
  link.set_cost(cost);
  return link;
}

v1::MeshLink& AddTwoWayMeshLink(v1::EditMapRequest& edit, std::string_view name, Vector3 from,
                                Vector3 to, double cost) {
  v1::MeshLink& link = AddMeshLink(edit, name, from, to, cost);
  link.set_two_way(true);
  return link;
}

v1::MeshConnection& AddKeepMeshConnected(v1::EditMapRequest& edit, Vector3 from, Vector3 to) {
  v1::MeshConnection& connection = *edit.add_keep_mesh_connected();
  SetVector(connection.mutable_from(), from);
  SetVector(connection.mutable_to(), to);
  return connection;
}

}  // namespace wayline
