#include "maps/formats/mesh/mesh_draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {

Vec3 Oriented(Vec3 position, const MeshOptions& options) {
  if (options.up == MeshOptions::Up::kZ) position = {position.x, position.z, -position.y};
  if (options.mirror == 'x') position.x = -position.x;
  if (options.mirror == 'z') position.z = -position.z;
  return {position.x + 0.0, position.y + 0.0, position.z + 0.0};  // Turns -0 into 0.
}

MeshDraft::MeshDraft(const Source& source) : source_(source) {
  mesh_.legend = OpenMap(0, 0).legend;
}

absl::StatusOr<std::uint8_t> MeshDraft::TerrainNamed(const std::string& name, std::string symbol) {
  const auto found = std::ranges::find(mesh_.legend, name, &Terrain::name);
  if (found != mesh_.legend.end()) return found - mesh_.legend.begin();
  GridMap holder{.legend = mesh_.legend};
  if (symbol.empty() || FindSymbol(holder, symbol)) symbol = SpareSymbol(holder);
  MAPS_ASSIGN_OR_RETURN(const std::uint8_t id,
                        FindOrAddTerrain(source_, holder, {.symbol = symbol, .name = name}));
  mesh_.legend = std::move(holder.legend);
  return id;
}

std::uint32_t MeshDraft::Weld(Vec3 position, VertexIds& ids, std::vector<Vec3>& vertices) {
  const auto [entry, added] =
      ids.try_emplace({position.x, position.y, position.z}, vertices.size());
  if (added) vertices.push_back(position);
  return entry->second;
}

absl::Status MeshDraft::AddPolygon(Outline corners, std::uint8_t terrain,
                                   std::span<const Facet> detail) {
  if (corners.size() > kMaxFaceCorners) {
    return source_.Refuse(fmt::format("a polygon has {} corners, past the limit of {}",
                                      corners.size(), kMaxFaceCorners));
  }
  absl::Status valid;
  for (const Vec3 corner : corners) valid.Update(ValidatePosition(corner));
  for (const Facet& facet : detail) {
    for (const Vec3 corner : facet) valid.Update(ValidatePosition(corner));
  }
  if (!valid.ok()) return source_.Refuse(MessageOf(valid));

  const auto is_level = [&](const Facet& facet) {
    return std::ranges::all_of(facet, [&](Vec3 corner) { return corner.y == corners[0].y; });
  };
  if (!corners.empty() && std::ranges::all_of(detail, is_level)) detail = {};
  const std::vector<Outline> pieces = ConvexPieces(std::move(corners));
  if (pieces.empty())
    remarks_.LeaveOut("polygons that have no area from above or cross themselves");
  if (mesh_.polygons.size() + pieces.size() > kMaxPolygons) {
    return source_.Refuse(fmt::format("past the limit of {} polygons", kMaxPolygons));
  }
  for (const Outline& piece : pieces) {
    MeshPolygon& polygon = mesh_.polygons.emplace_back();
    polygon.terrain = terrain;
    for (const Vec3 corner : piece) {
      polygon.corners.push_back(Weld(corner, corner_ids_, mesh_.vertices));
    }
    for (const Facet& facet : detail) {
      Triangle& triangle = polygon.detail.emplace_back();
      for (int i = 0; i < 3; ++i) triangle[i] = Weld(facet[i], detail_ids_, mesh_.detail_vertices);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportedMesh> MeshDraft::Finish(std::string_view format) && {
  if (mesh_.polygons.empty()) {
    return source_.Refuse(
        "nothing is walkable: no polygon has an area seen from above; if z is up, give --up z");
  }
  return ImportedMesh{std::move(mesh_), std::string(format), remarks_.Text()};
}

}  // namespace wayline::maps
