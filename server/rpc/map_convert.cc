#include "server/rpc/map_convert.h"

#include <algorithm>

#include "server/rpc/convert.h"

namespace wayline::server {
namespace {

std::vector<Rect> RectsFromProto(const google::protobuf::RepeatedPtrField<v1::Rect>& rects) {
  std::vector<Rect> converted;
  converted.reserve(rects.size());
  for (const v1::Rect& rect : rects) converted.push_back(FromProto(rect));
  return converted;
}

absl::StatusOr<Change> PaintFromProto(const v1::Paint& paint) {
  absl::StatusOr<TerrainRef> terrain = FromProto(paint.terrain());
  if (!terrain.ok()) return terrain.status();
  const absl::StatusOr<std::vector<Cell>> cells = FromPacked(paint.xy(), "a paint's xy");
  if (!cells.ok()) return cells.status();
  Paint converted{*std::move(terrain), RectsFromProto(paint.rects())};
  for (const Cell cell : *cells) converted.rects.push_back({cell.x, cell.y, 1, 1});
  return converted;
}

absl::StatusOr<Change> ObstacleFromProto(const v1::Obstacle& obstacle) {
  Obstacle converted{obstacle.name(), RectsFromProto(obstacle.rects())};
  if (obstacle.terrain().terrain_case() == v1::TerrainRef::TERRAIN_NOT_SET) return converted;
  absl::StatusOr<TerrainRef> terrain = FromProto(obstacle.terrain());
  if (!terrain.ok()) return terrain.status();
  converted.terrain = *std::move(terrain);
  return converted;
}

absl::StatusOr<Change> ChangeFromProto(const v1::Change& change) {
  if (change.has_paint()) return PaintFromProto(change.paint());
  if (change.has_place_obstacle()) return ObstacleFromProto(change.place_obstacle());
  if (change.has_remove_obstacle()) return RemoveObstacle{change.remove_obstacle()};
  return absl::InvalidArgumentError(
      "a change must be a paint, a place_obstacle or a remove_obstacle");
}

void LayoutToProto(const MapInfo& info, v1::Layout& out) {
  out.set_topology(v1::TOPOLOGY_SQUARE_GRID);
  out.set_width(info.width);
  out.set_height(info.height);
  for (const Terrain& terrain : info.legend) {
    v1::Terrain& entry = *out.add_legend();
    entry.set_symbol(terrain.symbol);
    entry.set_cost(terrain.cost);
    entry.set_blocked(terrain.blocked);
    entry.set_name(terrain.name);
  }
  v1::Placement& placement = *out.mutable_placement();
  placement.set_cell_size(info.placement.cell_size);
  placement.set_origin_x(info.placement.origin_x);
  placement.set_origin_y(info.placement.origin_y);
  placement.set_y_up(info.placement.y_up);
}

v1::IndexState IndexStateToProto(IndexStatus::State state) {
  switch (state) {
    case IndexStatus::State::kNone:
      return v1::INDEX_STATE_NONE;
    case IndexStatus::State::kBuilding:
      return v1::INDEX_STATE_BUILDING;
    case IndexStatus::State::kReady:
      return v1::INDEX_STATE_READY;
    case IndexStatus::State::kOverBudget:
      return v1::INDEX_STATE_OVER_BUDGET;
  }
  return v1::INDEX_STATE_UNSPECIFIED;
}

}  // namespace

Lifetime FromProto(const v1::Lifetime& lifetime) {
  return {lifetime.ephemeral(), std::chrono::seconds(lifetime.idle_lease_seconds())};
}

Placement FromProto(const v1::Placement& placement) {
  return {placement.cell_size() == 0 ? 1 : placement.cell_size(), placement.origin_x(),
          placement.origin_y(), placement.y_up()};
}

absl::StatusOr<Legend> LegendOf(const v1::Layout& layout) {
  std::vector<Terrain> terrains;
  for (const v1::Terrain& terrain : layout.legend()) {
    terrains.push_back({terrain.symbol(), terrain.cost(), terrain.blocked(), terrain.name()});
  }
  return Legend::Create(std::move(terrains));
}

absl::StatusOr<Edit> FromProto(const v1::EditMapRequest& request) {
  Edit edit{.request_id = request.request_id(),
            .if_version = request.if_version(),
            .if_uid = request.if_uid()};
  for (const v1::Change& change : request.changes()) {
    absl::StatusOr<Change> converted = ChangeFromProto(change);
    if (!converted.ok()) return converted.status();
    edit.changes.push_back(*std::move(converted));
  }
  for (const v1::Connection& connection : request.keep_connected()) {
    absl::StatusOr<Profile> profile = FromProto(connection.profile());
    if (!profile.ok()) return profile.status();
    edit.keep_connected.push_back(
        {FromProto(connection.from()), FromProto(connection.to()), *std::move(profile)});
  }
  return edit;
}

void ToProto(const MapInfo& info, const Catalog& catalog, v1::MapInfo& out) {
  out.set_name(info.name);
  out.set_uid(info.uid);
  out.set_version(info.version);
  if (info.width > 0) LayoutToProto(info, *out.mutable_layout());
  out.set_blocked_cells(info.blocked_cells);
  out.mutable_lifetime()->set_ephemeral(info.lifetime.ephemeral);
  out.mutable_lifetime()->set_idle_lease_seconds(
      std::chrono::ceil<std::chrono::seconds>(info.lifetime.idle_lease).count());
  const IndexStatus index = info.snapshot ? catalog.IndexOf(info.snapshot) : IndexStatus();
  out.set_index(IndexStateToProto(index.state));
  out.set_index_bytes(index.bytes);
  out.set_index_tier(index.tier);
  out.set_index_note(index.note);
  out.set_forked_from(info.forked_from);
  if (!info.damage.ok()) ToProto(info.damage, *out.mutable_damage());
}

void ToProto(const Obstacle& obstacle, v1::Obstacle& out) {
  out.set_name(obstacle.name);
  for (const Rect& rect : obstacle.rects) ToProto(rect, *out.add_rects());
  if (const auto* id = std::get_if<std::uint32_t>(&obstacle.terrain)) {
    out.mutable_terrain()->set_id(*id);
  } else {
    out.mutable_terrain()->set_symbol(std::get<std::string>(obstacle.terrain));
  }
}

std::vector<Rect> ChunksOf(const CellTiles& cells) {
  const int rows = static_cast<int>(kResponseBytes) / cells.width();
  std::vector<Rect> chunks;
  for (int y = 0; y < cells.height(); y += rows) {
    chunks.push_back({0, y, cells.width(), std::min(rows, cells.height() - y)});
  }
  return chunks;
}

}  // namespace wayline::server
