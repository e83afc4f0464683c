#include "server/import_maps.h"

#include <spdlog/spdlog.h>

#include <set>

#include "maps/formats/read.h"
#include "server/spaces/mesh/mesh_source.h"

namespace wayline::server {
namespace {

Topology TopologyOfFile(maps::Topology topology) {
  switch (topology) {
    case maps::Topology::kHexOddR:
      return Topology::kHexOddR;
    case maps::Topology::kHexEvenR:
      return Topology::kHexEvenR;
    case maps::Topology::kHexOddQ:
      return Topology::kHexOddQ;
    case maps::Topology::kHexEvenQ:
      return Topology::kHexEvenQ;
    case maps::Topology::kSquare:
      break;
  }
  return Topology::kSquareGrid;
}

std::vector<Terrain> TerrainsOf(const std::vector<maps::Terrain>& legend) {
  std::vector<Terrain> terrains;
  terrains.reserve(legend.size());
  for (const maps::Terrain& terrain : legend) {
    terrains.push_back({terrain.symbol, terrain.cost, terrain.blocked, terrain.name});
    if (terrain.color) terrains.back().color = terrain.color->Pack();
  }
  return terrains;
}

absl::StatusOr<ContentPtr> ContentOf(const maps::GridMap& map) {
  absl::StatusOr<Legend> legend = Legend::Create(TerrainsOf(map.legend));
  if (!legend.ok()) return legend.status();
  const maps::Placement& place = map.placement;
  return MapContent::Create(TopologyOfFile(map.topology), Floors(map.width, map.height, map.floors),
                            *std::move(legend), map.cells,
                            {place.cell_size, place.origin_x, place.origin_y, place.y_up});
}

std::vector<Change> FurnishingsOf(const maps::GridMap& map) {
  std::vector<Change> changes;
  for (const maps::Obstacle& obstacle : map.obstacles) {
    Obstacle placed{obstacle.name, {}, std::uint32_t{obstacle.terrain}, obstacle.hazard};
    for (const maps::Rect& rect : obstacle.rects)
      placed.rects.push_back({rect.x, rect.y, rect.width, rect.height, rect.floor});
    changes.emplace_back(std::move(placed));
  }
  const auto place = [](maps::Cell cell) { return Place{{cell.x, cell.y}, cell.floor}; };
  for (const maps::Link& link : map.links) {
    changes.emplace_back(PlacedLink{link.name, place(link.from), place(link.to), link.cost,
                                    link.kind, link.max_size, link.two_way});
  }
  return changes;
}

Point3 PointOf(maps::Vec3 point) { return {point.x, point.y, point.z}; }

MeshSource SourceOf(const maps::NavMesh& mesh) {
  MeshSource source = {TerrainsOf(mesh.legend), mesh.join_height};
  for (const maps::Vec3 vertex : mesh.vertices) source.vertices.push_back(PointOf(vertex));
  for (const maps::Vec3 vertex : mesh.detail_vertices) source.vertices.push_back(PointOf(vertex));
  for (const maps::MeshPolygon& polygon : mesh.polygons) {
    source.corner_counts.push_back(polygon.corners.size());
    source.corners.insert(source.corners.end(), polygon.corners.begin(), polygon.corners.end());
    source.terrains.push_back(polygon.terrain);
    source.detail_counts.push_back(polygon.detail.size());
    for (const maps::Triangle& triangle : polygon.detail) {
      for (const std::uint32_t corner : triangle) {
        source.detail_corners.push_back(mesh.vertices.size() + corner);
      }
    }
  }
  return source;
}

ObstacleShape ShapeOf(const maps::MeshObstacle& obstacle) {
  const Box3 box = {PointOf(obstacle.min), PointOf(obstacle.max)};
  if (obstacle.shape == maps::MeshObstacle::Shape::kBox) return box;
  const Point2 centre = Between(FromAbove(box.min), FromAbove(box.max), 0.5);
  return Cylinder{AtHeight(centre, box.min.y), (box.max.x - box.min.x) / 2, box.max.y - box.min.y};
}

std::vector<Change> FurnishingsOf(const maps::NavMesh& mesh) {
  std::vector<Change> changes;
  for (const maps::MeshObstacle& obstacle : mesh.obstacles) {
    changes.emplace_back(MeshObstacle{obstacle.name, ShapeOf(obstacle)});
  }
  for (const maps::MeshLink& link : mesh.links) {
    changes.emplace_back(MeshLink{link.name, PointOf(link.from), PointOf(link.to), link.cost,
                                  link.kind, /*max_size=*/0, link.two_way});
  }
  return changes;
}

absl::Status Put(const maps::MapFile& file, const maps::ImportedMap& read, Catalog& catalog) {
  absl::StatusOr<ContentPtr> content = ContentOf(read.map);
  if (!content.ok()) return content.status();
  const absl::StatusOr<MapInfo> put =
      catalog.Put(file.name, *std::move(content), {.furnishings = FurnishingsOf(read.map)});
  if (!put.ok()) return put.status();
  spdlog::info("imported '{}', {} x {}, from {} ({}; {})", file.name, read.map.width,
               read.map.height, file.path.string(), read.format, read.rule);
  return absl::OkStatus();
}

absl::Status Put(const maps::MapFile& file, const maps::ImportedMesh& read, Catalog& catalog) {
  const absl::StatusOr<MapInfo> put =
      catalog.PutMesh(file.name, SourceOf(read.mesh), {.furnishings = FurnishingsOf(read.mesh)});
  if (!put.ok()) return put.status();
  spdlog::info("imported '{}', {} polygons, from {} ({}; {})", file.name, read.mesh.polygons.size(),
               file.path.string(), read.format, read.rule);
  for (const std::string& note : put->notes) spdlog::info("'{}': {}", file.name, note);
  return absl::OkStatus();
}

absl::Status Import(const maps::MapFile& file, Catalog& catalog) {
  const absl::StatusOr<maps::Imported> read =
      maps::ReadGridOrMeshFiles({&file.path, 1}, {.max_side = catalog.options().max_map_side});
  if (!read.ok()) return read.status();
  const absl::Status put =
      std::visit([&](const auto& map) { return Put(file, map, catalog); }, *read);
  return absl::IsAlreadyExists(put) ? absl::OkStatus() : put;  // Another replica was quicker.
}

}  // namespace

absl::Status ImportMaps(const std::filesystem::path& folder, Catalog& catalog) {
  const absl::StatusOr<std::vector<maps::MapFile>> files = maps::ListMapFiles(folder);
  if (!files.ok()) return files.status();
  const auto stored = catalog.List("", catalog.options().max_maps);
  if (!stored.ok()) return stored.status();
  std::set<std::string> taken;
  for (const MapInfo& map : *stored) taken.insert(map.name);
  for (const maps::MapFile& file : *files) {
    if (taken.contains(file.name)) continue;
    if (const absl::Status status = Import(file, catalog); !status.ok()) {
      spdlog::error("'{}' was not imported: {}", file.name, std::string(status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace wayline::server
