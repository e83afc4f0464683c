#include "server/rpc/map_convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "server/rpc/convert.h"
#include "server/rpc/mesh_convert.h"

namespace wayline::server {
namespace {

static_assert(static_cast<int>(Topology::kSquareGrid) == v1::TOPOLOGY_SQUARE_GRID &&
              static_cast<int>(Topology::kHexOddR) == v1::TOPOLOGY_HEX_ODD_R &&
              static_cast<int>(Topology::kHexEvenR) == v1::TOPOLOGY_HEX_EVEN_R &&
              static_cast<int>(Topology::kHexOddQ) == v1::TOPOLOGY_HEX_ODD_Q &&
              static_cast<int>(Topology::kHexEvenQ) == v1::TOPOLOGY_HEX_EVEN_Q &&
              static_cast<int>(Topology::kMesh) == v1::TOPOLOGY_MESH);

std::vector<FloorRect> RectsFromProto(const google::protobuf::RepeatedPtrField<v1::Rect>& rects) {
  std::vector<FloorRect> converted;
  converted.reserve(rects.size());
  for (const v1::Rect& rect : rects)
    converted.push_back({rect.x(), rect.y(), rect.width(), rect.height(), rect.floor()});
  return converted;
}

absl::StatusOr<Change> PaintFromProto(const v1::Paint& paint) {
  absl::StatusOr<TerrainRef> terrain = FromProto(paint.terrain());
  if (!terrain.ok()) return terrain.status();
  const absl::StatusOr<std::vector<Cell>> cells = FromPacked(paint.xy(), "a paint's xy");
  if (!cells.ok()) return cells.status();
  if (!paint.floors().empty() && paint.floors_size() != std::ssize(*cells)) {
    return absl::InvalidArgumentError(
        fmt::format("a paint's xy has {} cells, but its floors list has {}", cells->size(),
                    paint.floors_size()));
  }
  Paint converted{*std::move(terrain), RectsFromProto(paint.rects())};
  for (int i = 0; i < std::ssize(*cells); ++i) {
    const Cell cell = (*cells)[i];
    converted.rects.push_back({cell.x, cell.y, 1, 1, paint.floors().empty() ? 0 : paint.floors(i)});
  }
  return converted;
}

absl::StatusOr<Change> ObstacleFromProto(const v1::Obstacle& obstacle) {
  Obstacle converted{.name = obstacle.name(),
                     .rects = RectsFromProto(obstacle.rects()),
                     .hazard = obstacle.hazard()};
  if (obstacle.terrain().terrain_case() == v1::TerrainRef::TERRAIN_NOT_SET) return converted;
  absl::StatusOr<TerrainRef> terrain = FromProto(obstacle.terrain());
  if (!terrain.ok()) return terrain.status();
  converted.terrain = *std::move(terrain);
  return converted;
}

absl::StatusOr<Change> LinkFromProto(const v1::Link& link) {
  if (link.max_size_cells() > kLargestMapSide) {
    return absl::InvalidArgumentError(fmt::format(
        "the size limit of the link '{:.128}' is {}, but must be at most {}; 0 is no limit",
        link.name(), link.max_size_cells(), kLargestMapSide));
  }
  return PlacedLink{.name = link.name(),
                    .from = PlaceFromProto(link.from()),
                    .to = PlaceFromProto(link.to()),
                    .cost = link.cost(),
                    .kind = link.kind(),
                    .max_size = static_cast<int>(link.max_size_cells()),
                    .two_way = link.two_way()};
}

absl::StatusOr<Change> ChangeFromProto(const v1::Change& change) {
  if (change.has_paint()) return PaintFromProto(change.paint());
  if (change.has_place_obstacle()) return ObstacleFromProto(change.place_obstacle());
  if (change.has_remove_obstacle()) return RemoveObstacle{change.remove_obstacle()};
  if (change.has_place_link()) return LinkFromProto(change.place_link());
  if (change.has_remove_link()) return RemoveLink{change.remove_link()};
  if (change.has_place_mesh_obstacle()) return MeshObstacleFromProto(change.place_mesh_obstacle());
  if (change.has_place_mesh_link()) return MeshLinkFromProto(change.place_mesh_link());
  return absl::InvalidArgumentError(
      "a change must be a paint, or must place or remove an obstacle or a link");
}

template <typename Messages, typename Convert>
absl::Status AppendChanges(const Messages& messages, Convert convert,
                           std::vector<Change>& changes) {
  for (const auto& message : messages) {
    absl::StatusOr<Change> change = convert(message);
    if (!change.ok()) return change.status();
    changes.push_back(*std::move(change));
  }
  return absl::OkStatus();
}

Connection EndsOf(const v1::Connection& connection) {
  return {PlaceFromProto(connection.from()), PlaceFromProto(connection.to())};
}
Connection EndsOf(const v1::MeshConnection& connection) {
  return {.on_mesh = std::array{FromProto(connection.from()), FromProto(connection.to())}};
}

template <typename Messages>
absl::Status AppendConnections(const Messages& connections, Edit& edit) {
  for (const auto& connection : connections) {
    absl::StatusOr<Profile> profile = FromProto(connection.profile());
    if (!profile.ok()) return profile.status();
    profile->takes_links = edit.features.links;
    edit.keep_connected.emplace_back(EndsOf(connection)).profile = *std::move(profile);
  }
  return absl::OkStatus();
}

// Empty unless the text is "#rrggbb".
std::optional<std::uint32_t> ColorFromProto(std::string_view text) {
  std::uint32_t rgb = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  if (std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) return std::nullopt;
  return rgb;
}

void LayoutToProto(const MapLayout& layout, v1::Layout& out) {
  out.set_topology(static_cast<v1::Topology>(layout.topology));
  out.set_width(layout.width);
  out.set_height(layout.height);
  out.set_floors(layout.floors);
  for (const Terrain& terrain : layout.legend) {
    v1::Terrain& entry = *out.add_legend();
    entry.set_symbol(terrain.symbol);
    entry.set_cost(terrain.cost);
    entry.set_blocked(terrain.blocked);
    entry.set_name(terrain.name);
    if (terrain.color) entry.set_color(fmt::format("#{:06x}", *terrain.color));
  }
  if (layout.topology == Topology::kMesh) return ToProto(layout.mesh, *out.mutable_mesh());
  v1::Placement& placement = *out.mutable_placement();
  placement.set_cell_size(layout.placement.cell_size);
  placement.set_origin_x(layout.placement.origin_x);
  placement.set_origin_y(layout.placement.origin_y);
  placement.set_y_up(layout.placement.y_up);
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

Topology TopologyOf(const v1::Layout& layout) {
  if (layout.topology() == v1::TOPOLOGY_UNSPECIFIED) return Topology::kSquareGrid;
  return static_cast<Topology>(layout.topology());
}

Floors FloorsOf(const v1::Layout& layout) {
  return {layout.width(), layout.height(), layout.floors() == 0 ? 1 : layout.floors()};
}

absl::StatusOr<Legend> LegendOf(const v1::Layout& layout) {
  std::vector<Terrain> terrains;
  for (const v1::Terrain& terrain : layout.legend()) {
    terrains.push_back({terrain.symbol(), terrain.cost(), terrain.blocked(), terrain.name(),
                        ColorFromProto(terrain.color())});
    if (!terrain.color().empty() && !terrains.back().color) {
      return absl::InvalidArgumentError(
          fmt::format("the colour of the terrain '{:.16}' is '{:.32}', but must be #rrggbb",
                      terrain.symbol(), terrain.color()));
    }
  }
  return Legend::Create(std::move(terrains));
}

absl::StatusOr<Edit> FromProto(const v1::EditMapRequest& request) {
  Edit edit{.request_id = request.request_id(),
            .if_version = request.if_version(),
            .if_uid = request.if_uid(),
            .ignore_missing = request.ignore_missing(),
            .features = FeaturesFromProto(request.features())};
  if (absl::Status status = AppendChanges(request.changes(), ChangeFromProto, edit.changes);
      !status.ok())
    return status;
  if (absl::Status status = AppendConnections(request.keep_connected(), edit); !status.ok())
    return status;
  if (absl::Status status = AppendConnections(request.keep_mesh_connected(), edit); !status.ok())
    return status;
  return edit;
}

absl::Status AppendFromProto(const v1::Furnishings& furnishings, std::vector<Change>& changes) {
  absl::Status status = AppendChanges(furnishings.obstacles(), ObstacleFromProto, changes);
  status.Update(AppendChanges(furnishings.links(), LinkFromProto, changes));
  status.Update(AppendChanges(furnishings.mesh_obstacles(), MeshObstacleFromProto, changes));
  status.Update(AppendChanges(furnishings.mesh_links(), MeshLinkFromProto, changes));
  return status;
}

void ToProto(const MapInfo& info, const Catalog& catalog, v1::MapInfo& out) {
  out.set_name(info.name);
  out.set_uid(info.uid);
  out.set_version(info.version);
  if (!info.layout.legend.empty()) LayoutToProto(info.layout, *out.mutable_layout());
  out.set_blocked_cells(info.blocked_cells);
  out.set_links(info.links);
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
  out.set_hazard(obstacle.hazard);
  for (const FloorRect& rect : obstacle.rects) RectToProto(rect, *out.add_rects());
  if (const auto* id = std::get_if<std::uint32_t>(&obstacle.terrain)) {
    out.mutable_terrain()->set_id(*id);
  } else {
    out.mutable_terrain()->set_symbol(std::get<std::string>(obstacle.terrain));
  }
}

void ToProto(const PlacedLink& link, v1::Link& out) {
  out.set_name(link.name);
  PlaceToProto(link.from, *out.mutable_from());
  PlaceToProto(link.to, *out.mutable_to());
  out.set_cost(link.cost);
  out.set_two_way(link.two_way);
  out.set_kind(link.kind);
  out.set_max_size_cells(link.max_size);
}

std::vector<FloorRect> ChunksOf(const Floors& floors) {
  const int rows = static_cast<int>(kResponseBytes) / floors.width();
  std::vector<FloorRect> chunks;
  for (int floor = 0; floor < floors.count(); ++floor) {
    for (int y = 0; y < floors.height(); y += rows) {
      chunks.push_back({0, y, floors.width(), std::min(rows, floors.height() - y), floor});
    }
  }
  return chunks;
}

bool ForEachLink(const MapBody& body, absl::FunctionRef<bool(const PlacedLink&)> visit) {
  constexpr std::size_t kLinksAtOnce = 1024;
  for (std::string last;;) {
    const std::vector<PlacedLink> page = body.LinksAfter(last, kLinksAtOnce);
    if (page.empty()) return true;
    if (!std::ranges::all_of(page, visit)) return false;
    last = page.back().name;
  }
}

}  // namespace wayline::server
