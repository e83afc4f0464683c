#include "server/import_maps.h"

#include <spdlog/spdlog.h>

#include <set>

#include "maps/formats/read.h"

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

absl::StatusOr<ContentPtr> ContentOf(const maps::GridMap& map) {
  std::vector<Terrain> terrains;
  terrains.reserve(map.legend.size());
  for (const maps::Terrain& terrain : map.legend) {
    terrains.push_back({terrain.symbol, terrain.cost, terrain.blocked, terrain.name});
  }
  absl::StatusOr<Legend> legend = Legend::Create(std::move(terrains));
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

absl::Status Import(const maps::MapFile& file, Catalog& catalog) {
  const absl::StatusOr<maps::ImportedMap> read =
      maps::ReadMapFile(file.path, {.max_side = catalog.options().max_map_side});
  if (!read.ok()) return read.status();
  absl::StatusOr<ContentPtr> content = ContentOf(read->map);
  if (!content.ok()) return content.status();
  absl::Status put =
      catalog.Put(file.name, *std::move(content), {.furnishings = FurnishingsOf(read->map)})
          .status();
  if (absl::IsAlreadyExists(put)) return absl::OkStatus();  // Another replica was quicker.
  if (put.ok()) {
    spdlog::info("imported '{}', {} x {}, from {} ({}; {})", file.name, read->map.width,
                 read->map.height, file.path.string(), read->format, read->rule);
  }
  return put;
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
