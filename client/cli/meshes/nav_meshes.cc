#include "client/cli/meshes/nav_meshes.h"

#include <cstdint>
#include <limits>
#include <vector>

#include "client/common/legend.h"

namespace wayline::cli {
namespace {

Vector3 ServerPoint(const maps::Vec3& point) { return {point.x, point.y, point.z}; }

void SetShape(const maps::MeshObstacle& from, v1::MeshObstacle& to) {
  if (from.shape == maps::MeshObstacle::Shape::kBox) {
    SetVector(to.mutable_box()->mutable_min(), ServerPoint(from.min));
    SetVector(to.mutable_box()->mutable_max(), ServerPoint(from.max));
    return;
  }
  v1::Cylinder& cylinder = *to.mutable_cylinder();
  SetVector(cylinder.mutable_base(),
            {(from.min.x + from.max.x) / 2, from.min.y, (from.min.z + from.max.z) / 2});
  cylinder.set_radius((from.max.x - from.min.x) / 2);
  cylinder.set_height(from.max.y - from.min.y);
}

maps::MeshObstacle FileMeshObstacle(const v1::MeshObstacle& obstacle) {
  if (obstacle.has_box()) {
    return {obstacle.name(), maps::MeshObstacle::Shape::kBox,
            FilePoint(ToVector(obstacle.box().min())), FilePoint(ToVector(obstacle.box().max()))};
  }
  const auto [x, y, z] = ToVector(obstacle.cylinder().base());
  const double radius = obstacle.cylinder().radius();
  return {obstacle.name(),
          maps::MeshObstacle::Shape::kCylinder,
          {x - radius, y, z - radius},
          {x + radius, y + obstacle.cylinder().height(), z + radius}};
}

// Copies the vertices that are asked for into a list of their own.
class VertexList {
 public:
  VertexList(const std::vector<Vector3>& all, std::vector<maps::Vec3>& kept)
      : all_(all), kept_(kept), positions_(all.size(), kAbsent) {}

  void Renumber(std::uint32_t& vertex) {
    if (positions_[vertex] == kAbsent) {
      positions_[vertex] = kept_.size();
      kept_.push_back(FilePoint(all_[vertex]));
    }
    vertex = positions_[vertex];
  }

 private:
  static constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

  const std::vector<Vector3>& all_;
  std::vector<maps::Vec3>& kept_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace

v1::Layout LayoutOf(const maps::NavMesh& file) {
  v1::Layout layout;
  AddLegend(file.legend, layout);
  layout.mutable_mesh()->set_join_height(file.join_height);
  return layout;
}

Mesh PolygonsOf(const maps::NavMesh& file) {
  Mesh mesh;
  for (const maps::Vec3& vertex : file.vertices) mesh.vertices.push_back(ServerPoint(vertex));
  for (const maps::Vec3& vertex : file.detail_vertices) {
    mesh.vertices.push_back(ServerPoint(vertex));
  }
  for (const maps::MeshPolygon& polygon : file.polygons) {
    mesh.polygons.push_back({polygon.corners, polygon.terrain, polygon.detail});
    for (Mesh::Triangle& triangle : mesh.polygons.back().detail) {
      for (std::uint32_t& vertex : triangle) vertex += file.vertices.size();
    }
  }
  return mesh;
}

v1::Furnishings FurnishingsOf(const maps::NavMesh& file) {
  v1::Furnishings furnishings;
  for (const maps::MeshObstacle& obstacle : file.obstacles) {
    v1::MeshObstacle& added = *furnishings.add_mesh_obstacles();
    added.set_name(obstacle.name);
    SetShape(obstacle, added);
  }
  for (const maps::MeshLink& link : file.links) {
    v1::MeshLink& added = *furnishings.add_mesh_links();
    added.set_name(link.name);
    SetVector(added.mutable_from(), ServerPoint(link.from));
    SetVector(added.mutable_to(), ServerPoint(link.to));
    added.set_cost(link.cost);
    added.set_two_way(link.two_way);
    added.set_kind(link.kind);
  }
  return furnishings;
}

maps::NavMesh ToNavMesh(const MeshData& data) {
  maps::NavMesh file;
  file.legend = FileLegend(data.info.layout());
  file.join_height = data.info.layout().mesh().join_height();
  VertexList corners(data.mesh->vertices, file.vertices);
  VertexList details(data.mesh->vertices, file.detail_vertices);
  for (const Mesh::Polygon& polygon : data.mesh->polygons) {
    file.polygons.push_back({polygon.corners, polygon.terrain, polygon.detail});
    for (std::uint32_t& vertex : file.polygons.back().corners) corners.Renumber(vertex);
    for (maps::Triangle& triangle : file.polygons.back().detail) {
      for (std::uint32_t& vertex : triangle) details.Renumber(vertex);
    }
  }
  for (const auto& [name, link] : data.links) {
    file.links.push_back({name, FilePoint(ToVector(link.from())), FilePoint(ToVector(link.to())),
                          link.cost(), link.two_way(), link.kind()});
  }
  for (const auto& [name, obstacle] : data.obstacles) {
    file.obstacles.push_back(FileMeshObstacle(obstacle));
  }
  return file;
}

}  // namespace wayline::cli
