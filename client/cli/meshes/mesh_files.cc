#include "client/cli/meshes/mesh_files.h"

#include <fmt/core.h>

#include "client/cli/maps/map_text.h"
#include "client/cli/meshes/nav_meshes.h"
#include "client/common/open_map.h"
#include "client/common/points.h"
#include "maps/formats/mesh/write_mesh.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/render/mesh_picture.h"

namespace wayline::cli {
namespace {

Json MeshRow(const MeshData& data) {
  const auto face_json = [&](const Mesh::Polygon& polygon) {
    Json corners = Json::Array();
    for (const std::uint32_t vertex : polygon.corners) {
      const auto [x, y, z] = data.mesh->vertices[vertex];
      corners.PushNumbers({x, y, z});
    }
    return Json::Object()
        .Set("symbol", SymbolOf(data.info.layout(), polygon.terrain))
        .Set("corners", std::move(corners));
  };
  return MapJson(data.info).Set("faces", Json::ArrayOf(data.mesh->polygons, face_json));
}

absl::Status SaveMesh(const maps::NavMesh& mesh, const std::string& file) {
  if (maps::Lowercase(file).ends_with(".png")) return maps::WritePicture(mesh, {}, file);
  const absl::StatusOr<maps::MeshFormat> format = maps::MeshFormatOf(file);
  if (!format.ok()) return UsageError("a mesh is written to an .obj, .json or .png file");
  MAPS_RETURN_IF_ERROR(maps::WriteMeshFile(mesh, file));
  if (const std::string loss = maps::DescribeLoss(mesh, *format); !loss.empty()) PrintNote(loss);
  return absl::OkStatus();
}

}  // namespace

void AddMeshReadFlags(Command& command, maps::MeshOptions& options) {
  command.Section("Meshes");
  command.Add("--bake", &options.bake,
              "OBJ and glTF: it is level geometry; find where a unit can walk");
  command.Add("--walkable", &options.walkable, "OBJ and glTF: its polygons are the mesh");
  command.Add("--materials", &options.materials,
              "Each material in use is a terrain of that name, for --cost and --blocked");
  command
      .AddParsed("--up AXIS", "The file's up axis (with z, its x,y,z become x,z,-y)",
                 [&options](std::string_view axis) {
                   options.up = axis == "z" ? maps::MeshOptions::Up::kZ : maps::MeshOptions::Up::kY;
                   return absl::OkStatus();
                 })
      .Choices({"y", "z"})
      .Default("y");
  command
      .AddParsed("--mirror AXIS", "Then negate this axis, for a left-handed game such as Unity's",
                 [&options](std::string_view axis) {
                   options.mirror = axis.front();
                   return absl::OkStatus();
                 })
      .Choices({"x", "z"});
  command.Add(
      "--join-height H", &options.join_height,
      "Edges that meet seen from above join if their heights differ by no more; by default a "
      "tile set's or a bake's climb");

  command.Section("With --bake, in the file's units");
  maps::BakeOptions& baking = options.baking;
  command.Add("--unit-radius R", &baking.radius, "The mesh keeps this far from walls")
      .Default("0.6");
  command.Add("--unit-height H", &baking.height, "The headroom that a unit needs").Default("2");
  command.Add("--unit-climb H", &baking.climb, "The highest step that it takes").Default("0.9");
  command.Add("--unit-slope DEGREES", &baking.slope, "The steepest ground").Default("45");
  command.Add("--voxel-size S", &baking.voxel_size, "Smaller is truer and slower").Default("0.3");
  command.Add("--voxel-height H", &baking.voxel_height, "The same upward").Default("0.2");
}

absl::StatusOr<v1::MapInfo> UploadMesh(const Client& client, v1::PutMapHeader header,
                                       const maps::NavMesh& mesh) {
  *header.mutable_layout() = LayoutOf(mesh);
  const auto reply = client.PutMesh(header, PolygonsOf(mesh), FurnishingsOf(mesh));
  if (IsUnknownToServer(reply.status())) {
    return absl::UnimplementedError("this server is too old to hold a mesh");
  }
  MAPS_RETURN_IF_ERROR(reply.status());
  for (const std::string& note : reply->notes()) PrintNote(note);
  return reply->map();
}

absl::Status ExportMesh(const MeshData& data, const std::string& file, bool json) {
  if (file.empty() && json) {
    PrintJson(MeshRow(data));
    return absl::OkStatus();
  }
  const maps::NavMesh mesh = ToNavMesh(data);
  if (file.empty()) {
    MAPS_ASSIGN_OR_RETURN(const std::string text, maps::EncodeMesh(mesh, maps::MeshFormat::kObj));
    Print(text);
    return absl::OkStatus();
  }
  MAPS_RETURN_IF_ERROR(SaveMesh(mesh, file));
  PrintLine(json ? Json::Object().Set("file", file).Set("polygons", mesh.polygons.size()).text()
                 : fmt::format("wrote {}, {}", file, Count(mesh.polygons.size(), "polygon")));
  return absl::OkStatus();
}

absl::Status DrawOnMesh(const MeshData& data, const std::vector<DrawnTrip>& trips,
                        const std::string& file) {
  maps::MeshOverlay overlay;
  for (const DrawnTrip& trip : trips) {
    AddStretches(MeshWaypoints(trip.path), trip.path.links(), FilePoint, overlay);
    AddEnds(trip.given.points, FilePoint, overlay);
  }
  return maps::WritePicture(ToNavMesh(data), overlay, file);
}

}  // namespace wayline::cli
