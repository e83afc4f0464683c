// The C++ SDK, for run.py.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include "tests/clients/driver_json.h"

namespace wayline::driver {
namespace {

using Name = std::string_view;

std::optional<Client> client;
PendingBatch pending;
std::optional<MapWatch> watch;
MapData grid_copy;
MeshData mesh_copy;
bool follows_mesh = false;

const std::map<std::string, Helper<v1::Group>> kQueries = {
    {"path_query", AddPathToNearest},
    {"explain_query", AddExplain},
    {"sight_query", AddSight},
    {"reachable_query", AddReachable},
    {"area_query", AddArea},
    {"random_cell_query", AddRandomCell},
    {"flee_query", AddFlee},
    {"intercept_query", AddIntercept},
    {"validate_query", AddValidate},
    {"validate_answer_query", AddValidateAnswer},
    {"matrix_query", AddMatrix},
    {"assignment_query", AddAssignment},
    {"steer_query",
     +[](v1::Group& group, Vector2 position, Vector2 velocity, double radius, Vector2 goal) {
       v1::SteerQuery& steer = *group.add_queries()->mutable_steer();
       SetVector(steer.mutable_unit()->mutable_position(), position);
       SetVector(steer.mutable_unit()->mutable_velocity_cells_per_second(), velocity);
       steer.mutable_unit()->set_radius_cells(radius);
       SetVector(steer.mutable_goal(), goal);
     }},
    {"squad_query", +[](v1::Group& group, Name seeker,
                        std::span<const SquadUnit> units) { AddSquad(group, seeker, units); }},
    {"plan_query",
     +[](v1::Group& group, std::span<const PlanUnit> units) { AddPlan(group, units); }},
    {"crowd_query", AddCrowd},
    {"mesh_crowd_query", AddMeshCrowd},
    {"mesh_path_query", AddMeshPathToNearest},
    {"mesh_explain_query", AddMeshExplain},
    {"mesh_nearest_query", AddMeshNearest},
    {"mesh_height_query", AddMeshHeight},
    {"mesh_raycast_query", AddMeshRaycast},
    {"mesh_reachable_query", AddMeshReachable},
    {"mesh_random_point_query", AddMeshRandomPoint},
    {"mesh_validate_query", AddMeshValidate},
    {"mesh_matrix_query", AddMeshMatrix},
    {"mesh_assignment_query", AddMeshAssignment},
};

const std::map<std::string, Helper<v1::EditMapRequest>> kChanges = {
    {"paint", AddPaint},
    {"place_obstacle", +[](v1::EditMapRequest& edit, Name name,
                           std::span<const Rect> rects) { AddObstacle(edit, name, rects[0]); }},
    {"place_hazard", AddHazard},
    {"place_box", AddBox},
    {"place_cylinder", AddCylinder},
    {"remove_obstacle", AddObstacleRemoval},
    {"place_link", AddLink},
    {"place_mesh_link", AddMeshLink},
    {"remove_link", AddLinkRemoval},
};

v1::PutMapHeader HeaderOf(Name name, const v1::Layout& layout) {
  v1::PutMapHeader header;
  header.set_name(std::string(name));
  *header.mutable_layout() = layout;
  return header;
}

v1::Layout PlainLayout() {
  return Json::parse(
      R"({"legend": [{"symbol": ".", "cost": 1}, {"symbol": "#", "blocked": true}]})");
}

template <typename Items>
std::vector<std::string> NamesOf(const Items& items) {
  std::vector<std::string> names;
  for (const auto& item : items) {
    if constexpr (requires { item.first; }) {
      names.push_back(item.first);
    } else if constexpr (requires { item.id(); }) {
      names.push_back(item.id());
    } else {
      names.push_back(item.name());
    }
  }
  return names;
}

bool NamesMesh(Name map) {
  const absl::StatusOr<v1::MapInfo> info = client->GetMap(map);
  return info.ok() && IsMesh(info->layout());
}

absl::Status Connect(const std::map<std::string, std::string>& environment,
                     const std::vector<int>& numbers) {
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  Features features(numbers.size());
  std::ranges::transform(numbers, features.begin(), [](int n) { return v1::Feature(n); });
  watch.reset();
  client = Client::Connect()->WithFeatures(features);
  return absl::OkStatus();
}

absl::StatusOr<v1::MapInfo> PutGrid(Name name, const std::vector<std::vector<std::string>>& floors,
                                    const std::vector<v1::Terrain>& terrains,
                                    const v1::Layout& more) {
  v1::Layout layout = PlainLayout();
  layout.MergeFrom(more);
  layout.mutable_legend()->Add(terrains.begin(), terrains.end());
  layout.set_floors(floors.size());
  layout.set_height(floors[0].size());
  layout.set_width(floors[0][0].size());
  std::string symbols;
  for (const v1::Terrain& terrain : layout.legend()) symbols += terrain.symbol();
  std::vector<std::uint8_t> cells;
  for (const auto& rows : floors) {
    for (const std::string& row : rows) {
      for (const char symbol : row) cells.push_back(symbols.find(symbol));
    }
  }
  return client->PutMap(HeaderOf(name, layout), cells);
}

v1::MapInfo PutPolygons(Name name, const std::vector<std::vector<Vector3>>& polygons) {
  Mesh mesh;
  for (const auto& corners : polygons) {
    Mesh::Polygon& polygon = mesh.polygons.emplace_back();
    for (const Vector3 corner : corners) {
      polygon.corners.push_back(std::ranges::find(mesh.vertices, corner) - mesh.vertices.begin());
      if (polygon.corners.back() == mesh.vertices.size()) mesh.vertices.push_back(corner);
    }
  }
  return client->PutMesh(HeaderOf(name, PlainLayout()), mesh).value().map();
}

absl::Status ExportAndPut(Name map, Name new_name) {
  if (NamesMesh(map)) {
    const MeshData data = client->ReadMesh(map).value();
    const v1::PutMapHeader header = HeaderOf(new_name, data.info.layout());
    return client->PutMesh(header, *data.mesh, data.Furnishings()).status();
  }
  const MapParts parts = client->ExportMap(map).value();
  const v1::PutMapHeader header = HeaderOf(new_name, parts.info.layout());
  return client->PutMap(header, parts.cells, parts.furnishings).status();
}

absl::Status Submit(v1::Group group, const Json& queries, std::uint32_t timeout_ms) {
  for (const Json& query : queries) {
    kQueries.at(query[0])(group, query[1]);
    group.mutable_queries()->rbegin()->MergeFrom(query[2].get<v1::Query>());
  }
  v1::Batch batch;
  batch.set_timeout_ms(timeout_ms);
  *batch.add_groups() = std::move(group);
  pending = client->Submit(std::move(batch));
  return absl::OkStatus();
}

absl::StatusOr<v1::EditMapResponse> Edit(v1::EditMapRequest edit, const Json& changes) {
  for (const Json& change : changes) kChanges.at(change[0])(edit, change[1]);
  return client->EditMap(edit);
}

Json Field(Name map, std::span<const Cell> goals, std::span<const Cell> positions) {
  v1::GetFlowFieldRequest request;
  request.set_map(std::string(map));
  request.set_form(v1::FIELD_FORM_BYTES_AND_FLOATS);
  for (const Cell goal : goals) SetCell(request.add_goals(), goal);
  const CompactField field = client->GetCompactField(request).value();
  Json next;
  for (const Cell position : positions) next.push_back(field.Next(position));
  return {{"costs", field.costs}, {"next", next}};
}

Json CopyAt(std::uint64_t version) {
  while ((follows_mesh ? mesh_copy.info : grid_copy.info).version() < version) {
    const absl::StatusOr<v1::WatchMapResponse> update = watch->Next();
    if (!update.ok()) return update.status();
    const absl::Status status = follows_mesh ? mesh_copy.Apply(*update) : grid_copy.Apply(*update);
    if (!status.ok()) return status;
  }
  return {{"cells", grid_copy.cells},
          {"blockedCells", grid_copy.info.blocked_cells()},
          {"links", follows_mesh ? NamesOf(mesh_copy.links) : NamesOf(grid_copy.links)},
          {"obstacles", NamesOf(mesh_copy.obstacles)},
          {"polygons", mesh_copy.mesh->polygons.size()}};
}

Json Follow(Name map) {
  follows_mesh = NamesMesh(map);
  grid_copy = {};
  mesh_copy = {};
  watch = client->WatchMap(map);
  return CopyAt(1);
}

Json Steps(const v1::Layout& layout, const v1::PathAnswer& path) {
  Json steps = Json::array();
  for (const PathStep& step : PathSteps(layout, path)) {
    steps.push_back({{"cell", step.cell}, {"link", step.link ? Json(step.link->name()) : Json()}});
  }
  return steps;
}

Json Move(std::vector<CrowdUnit> units, const v1::CrowdAnswer& crowd, double seconds) {
  MoveUnits(units, crowd, seconds);
  Json positions;
  for (const CrowdUnit& unit : units) positions.push_back(unit.position);
  return positions;
}

const std::map<std::string, Call> kCalls = {
    {"connect", Connect},
    {"put_grid", PutGrid},
    {"put_mesh", PutPolygons},
    {"submit", Submit},
    {"take", +[] { return pending.Take(); }},
    {"edit", Edit},
    {"field", Field},
    {"export_and_put", ExportAndPut},
    {"fork_map", +[](Name map, Name fork) { return client->ForkMap(map, fork, Ephemeral()); }},
    {"get_map", +[](Name map) { return client->GetMap(map); }},
    {"delete_map", +[](Name map) { return client->DeleteMap(map); }},
    {"follow", Follow},
    {"copy_at", CopyAt},
    {"list_maps", +[] { return NamesOf(client->ListMaps().value()); }},
    {"list_links",
     +[](Name map) {
       return NamesMesh(map) ? NamesOf(client->ListMeshLinks(map).value())
                             : NamesOf(client->ListLinks(map).value());
     }},
    {"list_obstacles",
     +[](Name map) {
       return NamesMesh(map) ? NamesOf(client->ListMeshObstacles(map).value())
                             : NamesOf(client->ListObstacles(map).value());
     }},
    {"list_seekers", +[](Name map) { return NamesOf(client->ListSeekers(map).value()); }},
    {"release_seekers",
     +[](Name map, std::span<const std::string> ids) { return client->ReleaseSeekers(map, ids); }},
    {"release_all_seekers", +[](Name map) { return client->ReleaseAllSeekers(map); }},
    {"path_steps", Steps},
    {"world_to_cell",
     +[](const v1::Layout& layout, WorldPosition at) { return WorldToCell(layout, at); }},
    {"cell_to_world", CellToWorld},
    {"hex_distance", +[](const v1::Layout& layout, Cell from,
                         Cell to) { return HexDistance(layout.topology(), from, to); }},
    {"hex_neighbours",
     +[](const v1::Layout& layout, Cell cell) { return HexNeighbours(layout.topology(), cell); }},
    {"plan_routes", RoutesOf},
    {"region_places", RegionOf},
    {"move_units", Move},
};

}  // namespace
}  // namespace wayline::driver

int main() try {
  using wayline::driver::Json;
  for (std::string line; std::getline(std::cin, line);) {
    Json arguments = Json::parse(line);
    const std::string name = arguments.at(0);
    arguments.erase(0);
    std::cout << wayline::driver::kCalls.at(name)(arguments) << std::endl;
  }
  wayline::driver::watch.reset();
  wayline::driver::client.reset();
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
