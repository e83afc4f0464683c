// Wayline JSON with the topology "mesh".
#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/json/wayline_json.h"
#include "maps/formats/legend.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

Vec3 ReadVec3(JsonFields& fields, const Json& list, const char* key) {
  if (list.is_array() && list.size() == 3 && std::ranges::all_of(list, &Json::is_number)) {
    return {list[0].get<double>(), list[1].get<double>(), list[2].get<double>()};
  }
  fields.Fail(fmt::format("a position in \"{}\" must be [x, y, z]", key));
  return {};
}

Vec3 ReadVec3Field(JsonFields& fields, const Json& object, const char* key) {
  return ReadVec3(fields, fields.Array(object, key), key);
}

MeshPolygon ReadPolygonEntry(JsonFields& fields, const Json& entry, const GridMap& holder) {
  RefuseUnknownKeys(fields, entry, {"corners", "symbol", "detail"});
  MeshPolygon polygon;
  for (const Json& corner : fields.Array(entry, "corners")) {
    polygon.corners.push_back(fields.Unsigned(corner, "corners"));
  }
  const std::string symbol = fields.String(entry, "symbol", ".");
  const std::optional<std::uint8_t> terrain = FindSymbol(holder, symbol);
  if (!terrain)
    fields.Fail(fmt::format("a polygon is of {}, which is not in the legend", Quoted(symbol)));
  polygon.terrain = terrain.value_or(0);
  for (const Json& list : fields.Array(entry, "detail")) {
    if (!list.is_array() || list.size() != 3) {
      fields.Fail(R"("detail" takes lists of three positions in "detail_vertices")");
      break;
    }
    polygon.detail.push_back({fields.Unsigned(list[0], "detail"),
                              fields.Unsigned(list[1], "detail"),
                              fields.Unsigned(list[2], "detail")});
  }
  return polygon;
}

MeshLink ReadMeshLinkEntry(JsonFields& fields, const Json& entry) {
  RefuseUnknownKeys(fields, entry, {"name", "from", "to", "cost", "two_way", "kind"});
  return {.name = fields.String(entry, "name"),
          .from = ReadVec3Field(fields, entry, "from"),
          .to = ReadVec3Field(fields, entry, "to"),
          .cost = fields.Number(entry, "cost", 1),
          .two_way = fields.Bool(entry, "two_way", false),
          .kind = fields.String(entry, "kind", "")};
}

MeshObstacle ReadMeshObstacleEntry(JsonFields& fields, const Json& entry) {
  RefuseUnknownKeys(fields, entry, {"name", "shape", "min", "max"});
  const std::string shape = fields.String(entry, "shape", "box");
  MeshObstacle obstacle{
      .name = fields.String(entry, "name"),
      .shape = shape == "box" ? MeshObstacle::Shape::kBox : MeshObstacle::Shape::kCylinder,
      .min = ReadVec3Field(fields, entry, "min"),
      .max = ReadVec3Field(fields, entry, "max")};
  if (!IsOneOf(shape, {"box", "cylinder"})) fields.Fail(R"("shape" must be "box" or "cylinder")");
  const double width = obstacle.max.x - obstacle.min.x;
  if (shape == "cylinder" && std::abs(obstacle.max.z - obstacle.min.z - width) > 1e-6) {
    fields.Fail(
        fmt::format("the cylinder {} must be as deep as it is wide", Quoted(obstacle.name)));
  }
  return obstacle;
}

}  // namespace

bool LooksLikeMeshJson(std::string_view text) {
  return LooksLikeJson(text) && HasJsonKey(text, "topology", "\"mesh\"");
}

absl::StatusOr<ImportedMesh> ReadMeshJson(const Source& source) {
  MAPS_ASSIGN_OR_RETURN(const Json root, ParseJson(source));
  JsonFields fields(source);
  if (fields.String(root, "format") != "wayline-map" || fields.Int(root, "version") != 2) {
    fields.Fail(R"(a mesh needs "format": "wayline-map" and "version": 2)");
  }
  RefuseUnknownKeys(fields, root,
                    {"format", "version", "topology", "join_height", "legend", "links", "obstacles",
                     "vertices", "polygons", "detail_vertices"});
  GridMap holder;
  MAPS_RETURN_IF_ERROR(ReadJsonLegend(source, root, holder));
  NavMesh mesh{.legend = holder.legend, .join_height = fields.Number(root, "join_height", 0)};
  const auto read_list = [&](const char* key, auto& list, const auto& read) {
    for (const Json& entry : fields.Array(root, key)) {
      if (!fields.status().ok()) return;
      list.push_back(read(fields, entry));
    }
  };
  read_list("vertices", mesh.vertices,
            [](JsonFields& in, const Json& list) { return ReadVec3(in, list, "vertices"); });
  read_list("detail_vertices", mesh.detail_vertices,
            [](JsonFields& in, const Json& list) { return ReadVec3(in, list, "detail_vertices"); });
  read_list("polygons", mesh.polygons,
            [&](JsonFields& in, const Json& entry) { return ReadPolygonEntry(in, entry, holder); });
  read_list("links", mesh.links, ReadMeshLinkEntry);
  read_list("obstacles", mesh.obstacles, ReadMeshObstacleEntry);
  MAPS_RETURN_IF_ERROR(fields.status());
  return ImportedMesh{std::move(mesh), "Wayline JSON", "the file's legend"};
}

}  // namespace wayline::maps
