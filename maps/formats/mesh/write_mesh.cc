#include "maps/formats/mesh/write_mesh.h"

#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/files.h"
#include "maps/formats/json/wayline_json.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

std::string Vec3Entry(Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

std::string PolygonEntry(const NavMesh& mesh, const MeshPolygon& polygon) {
  std::string entry = fmt::format(R"({{"corners": [{}])", fmt::join(polygon.corners, ", "));
  const std::string& symbol = mesh.legend[polygon.terrain].symbol;
  if (symbol != ".") entry += R"(, "symbol": )" + JsonString(symbol);
  for (size_t i = 0; i < polygon.detail.size(); ++i) {
    entry += fmt::format("{}[{}]", i == 0 ? R"(, "detail": [)" : ", ",
                         fmt::join(polygon.detail[i], ", "));
  }
  return entry + (polygon.detail.empty() ? "}" : "]}");
}

std::string MeshLinkEntry(const MeshLink& link) {
  std::string entry =
      fmt::format(R"({{"name": {}, "from": {}, "to": {}, "cost": {})", JsonString(link.name),
                  Vec3Entry(link.from), Vec3Entry(link.to), link.cost);
  if (link.two_way) entry += R"(, "two_way": true)";
  if (!link.kind.empty()) entry += R"(, "kind": )" + JsonString(link.kind);
  return entry + "}";
}

std::string MeshObstacleEntry(const MeshObstacle& obstacle) {
  return fmt::format(R"({{"name": {}, "shape": "{}", "min": {}, "max": {}}})",
                     JsonString(obstacle.name),
                     obstacle.shape == MeshObstacle::Shape::kBox ? "box" : "cylinder",
                     Vec3Entry(obstacle.min), Vec3Entry(obstacle.max));
}

std::string EncodeMeshJson(const NavMesh& mesh) {
  std::string text = fmt::format(R"({{
  "format": "wayline-map",
  "version": 2,
  "topology": "mesh",
  "join_height": {})",
                                 mesh.join_height);
  const auto append = [&](std::string_view key, const auto& list, const auto& spell) {
    std::vector<std::string> entries(list.size());
    std::ranges::transform(list, entries.begin(), spell);
    AppendJsonList(text, key, entries);
  };
  append("legend", mesh.legend, TerrainEntry);
  append("links", mesh.links, MeshLinkEntry);
  append("obstacles", mesh.obstacles, MeshObstacleEntry);
  append("vertices", mesh.vertices, Vec3Entry);
  append("polygons", mesh.polygons,
         [&](const MeshPolygon& polygon) { return PolygonEntry(mesh, polygon); });
  append("detail_vertices", mesh.detail_vertices, Vec3Entry);
  return text + "\n}\n";
}

// Plain ground has no material, so it comes first.
std::string EncodeObj(const NavMesh& mesh) {
  std::string text;
  for (const auto [x, y, z] : mesh.vertices) text += fmt::format("v {} {} {}\n", x, y, z);
  std::vector<std::string> faces(mesh.legend.size());
  for (const MeshPolygon& polygon : mesh.polygons) {
    std::string& lines = faces[polygon.terrain];
    lines += 'f';
    for (const std::uint32_t corner : polygon.corners) lines += fmt::format(" {}", corner + 1);
    lines += '\n';
  }
  std::string others;
  for (size_t id = 0; id < faces.size(); ++id) {
    const Terrain& terrain = mesh.legend[id];
    if (faces[id].empty() || terrain.blocked) continue;
    if (terrain.symbol == "." && terrain.name.empty()) {
      text += faces[id];
    } else {
      others += fmt::format("usemtl {}\n{}", terrain.name.empty() ? terrain.symbol : terrain.name,
                            faces[id]);
    }
  }
  return text + others;
}

}  // namespace

absl::StatusOr<MeshFormat> MeshFormatOf(const std::filesystem::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  if (extension == ".obj") return MeshFormat::kObj;
  if (extension == ".json") return MeshFormat::kJson;
  return absl::InvalidArgumentError(path.string() +
                                    ": a mesh's name must end in .json (lossless) or .obj");
}

absl::StatusOr<std::string> EncodeMesh(const NavMesh& mesh, MeshFormat format) {
  MAPS_RETURN_IF_ERROR(Validate(mesh));
  return format == MeshFormat::kJson ? EncodeMeshJson(mesh) : EncodeObj(mesh);
}

absl::Status WriteMeshFile(const NavMesh& mesh, const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const MeshFormat format, MeshFormatOf(path));
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodeMesh(mesh, format));
  return WriteWholeFile(path, bytes);
}

std::string DescribeLoss(const NavMesh& mesh, MeshFormat format) {
  if (format == MeshFormat::kJson) return "";
  const auto is_blocked = [&](const MeshPolygon& polygon) {
    return mesh.legend[polygon.terrain].blocked;
  };
  std::vector<std::string_view> lost;
  if (!mesh.links.empty()) lost.emplace_back("the links");
  if (!mesh.obstacles.empty()) lost.emplace_back("the obstacles");
  if (std::ranges::any_of(mesh.polygons, is_blocked)) lost.emplace_back("the blocked polygons");
  if (std::ranges::any_of(mesh.legend,
                          [](const Terrain& t) { return !t.blocked && t.cost != 1; })) {
    lost.emplace_back("the terrain costs");
  }
  if (!mesh.detail_vertices.empty()) lost.emplace_back("the heights within polygons");
  if (mesh.join_height > 0) lost.emplace_back("how far apart in height two edges still join");
  if (lost.empty()) return "";
  return fmt::format("this format drops {}; .json keeps everything", fmt::join(lost, ", and "));
}

}  // namespace wayline::maps
