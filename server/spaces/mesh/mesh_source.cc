#include "server/spaces/mesh/mesh_source.h"

#include <fmt/core.h>

#include <span>
#include <string_view>
#include <tuple>

namespace wayline::server {
namespace {

// One of a source's two lists of vertices, in which each polygon has a run.
struct VertexRuns {
  std::string_view what;  // That a count is of.
  std::span<const std::uint32_t> counts;
  std::size_t least;
  std::size_t most;
  std::size_t vertices_each;
  std::span<const std::uint32_t> vertices;
};

absl::Status CheckRuns(const VertexRuns& runs, std::size_t vertex_count) {
  std::size_t total = 0;
  for (std::size_t polygon = 0; polygon < runs.counts.size(); ++polygon) {
    const std::size_t count = runs.counts[polygon];
    if (count < runs.least || count > runs.most) {
      return absl::InvalidArgumentError(fmt::format("polygon {} has {} {}, but must have {} to {}",
                                                    polygon, count, runs.what, runs.least,
                                                    runs.most));
    }
    total += count * runs.vertices_each;
  }
  if (total != runs.vertices.size()) {
    return absl::InvalidArgumentError(
        fmt::format("the polygons' {} need {} vertex numbers, but {} came", runs.what, total,
                    runs.vertices.size()));
  }
  auto next = runs.vertices.begin();
  for (std::size_t polygon = 0; polygon < runs.counts.size(); ++polygon) {
    for (std::size_t left = runs.counts[polygon] * runs.vertices_each; left > 0; --left, ++next) {
      if (*next < vertex_count) continue;
      return absl::InvalidArgumentError(fmt::format(
          "the {} of polygon {} name vertex {}, but there are {} vertices, numbered from 0",
          runs.what, polygon, *next, vertex_count));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckTerrains(const MeshSource& source) {
  if (source.terrains.size() != source.corner_counts.size()) {
    return absl::InvalidArgumentError(fmt::format("the mesh has {} polygons, but terrains for {}",
                                                  source.corner_counts.size(),
                                                  source.terrains.size()));
  }
  for (std::size_t polygon = 0; polygon < source.terrains.size(); ++polygon) {
    if (source.terrains[polygon] < source.legend.size()) continue;
    return absl::InvalidArgumentError(
        fmt::format("polygon {} has terrain {}, but the legend has {} terrains, numbered from 0",
                    polygon, source.terrains[polygon], source.legend.size()));
  }
  return absl::OkStatus();
}

}  // namespace

std::size_t MeshSource::heap_bytes() const {
  std::size_t numbers = 0;
  for (const auto* list : {&corner_counts, &corners, &terrains, &detail_counts, &detail_corners})
    numbers += list->capacity();
  return vertices.capacity() * sizeof(Point3) + numbers * sizeof(std::uint32_t) +
         legend.capacity() * sizeof(Terrain);
}

absl::Status CheckMeshSize(std::size_t vertices, std::size_t polygons, std::size_t corners,
                           std::size_t detail_triangles) {
  if (polygons == 0) return absl::InvalidArgumentError("the mesh has no polygons");
  for (const auto& [what, count, limit] :
       {std::tuple("polygons", polygons, kMaxMeshPolygons),
        std::tuple("vertices", vertices, kMaxMeshVertices),
        std::tuple("corners", corners, kMaxMeshCorners),
        std::tuple("detail triangles", detail_triangles, kMaxDetailTriangles)}) {
    if (count <= limit) continue;
    return absl::InvalidArgumentError(
        fmt::format("the mesh has {} {}, and the limit is {}", count, what, limit));
  }
  return absl::OkStatus();
}

absl::Status CheckMeshSource(const MeshSource& source) {
  const std::size_t vertices = source.vertices.size();
  const std::size_t polygons = source.corner_counts.size();
  absl::Status status =
      CheckMeshSize(vertices, polygons, source.corners.size(), source.detail_corners.size() / 3);
  if (!status.ok()) return status;
  if (!(source.join_height >= 0 && source.join_height <= kMaxMeshCoordinate)) {
    return absl::InvalidArgumentError(fmt::format("the join height is {}, but must be 0 to {:.0f}",
                                                  source.join_height, kMaxMeshCoordinate));
  }
  if (!source.detail_counts.empty() && source.detail_counts.size() != polygons) {
    return absl::InvalidArgumentError(
        fmt::format("the mesh has {} polygons, but counts of detail triangles for {}", polygons,
                    source.detail_counts.size()));
  }
  for (std::size_t i = 0; i < vertices; ++i) {
    if (!CheckPoint(source.vertices[i], "").ok())
      return CheckPoint(source.vertices[i], fmt::format("vertex {}", i));
  }
  status = CheckRuns({"corners", source.corner_counts, 3, kMaxPolygonCorners, 1, source.corners},
                     vertices);
  if (!status.ok()) return status;
  status = CheckRuns(
      {"detail triangles", source.detail_counts, 0, kMaxPolygonTriangles, 3, source.detail_corners},
      vertices);
  return status.ok() ? CheckTerrains(source) : status;
}

}  // namespace wayline::server
