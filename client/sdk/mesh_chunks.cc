#include "client/sdk/mesh_chunks.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "client/sdk/unit_lists.h"

namespace wayline::internal {
namespace {

using Numbers = google::protobuf::RepeatedField<std::uint32_t>;

std::uint64_t SumOf(const Numbers& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

bool AllBelow(const Numbers& numbers, int limit) {
  return std::ranges::all_of(numbers, [&](std::uint32_t n) { return std::cmp_less(n, limit); });
}

bool IsConsistent(const v1::MeshChunk& whole, const v1::Layout& layout) {
  const int polygons = whole.corner_counts_size();
  const int vertices = whole.vertices_xyz_size() / 3;
  return std::cmp_equal(polygons, layout.mesh().polygons()) && whole.terrains_size() == polygons &&
         (whole.detail_counts().empty() || whole.detail_counts_size() == polygons) &&
         whole.vertices_xyz_size() % 3 == 0 &&
         std::cmp_equal(SumOf(whole.corner_counts()), whole.corners_size()) &&
         std::cmp_equal(3 * SumOf(whole.detail_counts()), whole.detail_corners_size()) &&
         AllBelow(whole.corners(), vertices) && AllBelow(whole.detail_corners(), vertices) &&
         AllBelow(whole.terrains(), layout.legend_size());
}

}  // namespace

void CountMesh(const Mesh& mesh, v1::MeshLayout& layout) {
  std::size_t corners = 0;
  std::size_t triangles = 0;
  for (const Mesh::Polygon& polygon : mesh.polygons) {
    corners += polygon.corners.size();
    triangles += polygon.detail.size();
  }
  layout.set_vertices(mesh.vertices.size());
  layout.set_polygons(mesh.polygons.size());
  layout.set_corners(corners);
  layout.set_detail_triangles(triangles);
}

bool SplitMesh(const Mesh& mesh, std::size_t chunk_bytes,
               const std::function<bool(v1::MeshChunk&)>& take) {
  v1::MeshChunk chunk;
  std::size_t bytes = 0;
  const auto flush = [&] {
    const bool open = std::exchange(bytes, 0) == 0 || take(chunk);
    chunk.Clear();
    return open;
  };
  const auto added = [&](std::size_t more) { return (bytes += more) < chunk_bytes || flush(); };

  for (const Vector3& vertex : mesh.vertices) {
    AppendPoints(chunk.mutable_vertices_xyz(), {&vertex, 1});
    if (!added(sizeof vertex)) return false;
  }
  const bool detailed = std::ranges::any_of(
      mesh.polygons, [](const Mesh::Polygon& polygon) { return !polygon.detail.empty(); });
  for (const Mesh::Polygon& polygon : mesh.polygons) {
    chunk.add_corner_counts(polygon.corners.size());
    chunk.mutable_corners()->Add(polygon.corners.begin(), polygon.corners.end());
    chunk.add_terrains(polygon.terrain);
    if (detailed) chunk.add_detail_counts(polygon.detail.size());
    if (!added(sizeof(std::uint32_t) * (1 + polygon.corners.size()))) return false;
    for (const Mesh::Triangle& triangle : polygon.detail) {
      chunk.mutable_detail_corners()->Add(triangle.begin(), triangle.end());
      if (!added(sizeof triangle)) return false;
    }
  }
  return flush();
}

absl::StatusOr<Mesh> JoinMesh(const v1::MeshChunk& whole, const v1::Layout& layout) {
  if (!IsConsistent(whole, layout)) {
    return absl::InvalidArgumentError("the polygons that were sent do not match the mesh's layout");
  }
  Mesh mesh{UnpackPoints(whole.vertices_xyz()), {}};
  mesh.polygons.resize(whole.corner_counts_size());
  const std::uint32_t* corner = whole.corners().data();
  const std::uint32_t* detail = whole.detail_corners().data();
  for (int i = 0; i < whole.corner_counts_size(); ++i) {
    Mesh::Polygon& polygon = mesh.polygons[i];
    polygon.terrain = whole.terrains(i);
    polygon.corners.assign(corner, corner + whole.corner_counts(i));
    corner += polygon.corners.size();
    polygon.detail.resize(EntryAt(whole.detail_counts(), i));
    for (Mesh::Triangle& triangle : polygon.detail) {
      triangle = {detail[0], detail[1], detail[2]};
      detail += 3;
    }
  }
  return mesh;
}

}  // namespace wayline::internal
