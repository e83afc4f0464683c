// Tells the mesh formats apart, and applies the options that they share.
#include <fmt/format.h>

#include "maps/formats/legend.h"
#include "maps/formats/mesh/bake.h"
#include "maps/formats/mesh/mesh_draft.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

using GivenFlags = std::initializer_list<std::pair<bool, std::string_view>>;

absl::Status RefuseGiven(const Source& source, GivenFlags flags, std::string_view home,
                         std::string_view format) {
  for (const auto& [given, flag] : flags) {
    if (!given) continue;
    return source.Refuse(
        fmt::format("{} is for {}, and this file's format is {}", flag, home, format));
  }
  return absl::OkStatus();
}

absl::Status RefuseModelOptions(const Source& source, std::string_view format) {
  const MeshOptions& options = source.options().mesh;
  return RefuseGiven(source,
                     {{options.bake, "--bake"},
                      {options.walkable, "--walkable"},
                      {options.materials, "--materials"},
                      {options.baking != BakeOptions{}, "a flag for baking"}},
                     "OBJ and glTF", format);
}

absl::Status RefuseGridOptions(const Source& source, std::string_view format) {
  const ReadOptions& options = source.options();
  MAPS_RETURN_IF_ERROR(source.AcceptOnly(format, {}));
  return RefuseGiven(source,
                     {{options.topology.has_value(), "--topology"},
                      {options.cell_size.has_value(), "--cell-size"},
                      {options.origin.has_value(), "--origin"},
                      {options.y_up.has_value(), "--y-up"}},
                     "grids", format);
}

// The terrain of each face.
absl::StatusOr<std::vector<std::uint8_t>> TerrainsOf(const Model& model, bool by_material,
                                                     MeshDraft& draft) {
  std::vector<std::uint8_t> terrains(model.faces.size(), kFloor);
  std::vector<std::optional<std::uint8_t>> known(model.materials.size());
  for (size_t i = 0; by_material && i < terrains.size(); ++i) {
    const int material = model.faces[i].material;
    if (material < 0) continue;
    if (!known[material]) {
      MAPS_ASSIGN_OR_RETURN(known[material],
                            draft.TerrainNamed(ToLabel(model.materials[material])));
    }
    terrains[i] = known[material].value_or(kFloor);
  }
  return terrains;
}

absl::StatusOr<ImportedMesh> ReadModel(const Source& source, std::string_view format,
                                       absl::StatusOr<Model> (*read)(const Source&)) {
  const MeshOptions& options = source.options().mesh;
  if (options.bake == options.walkable) {
    return source.Refuse(
        "give one of --bake, if this is a level's geometry, and --walkable, if its polygons are "
        "the navigation mesh");
  }
  if (options.walkable && options.baking != BakeOptions{}) {
    return source.Refuse("the unit's and the voxels' sizes are for --bake, not --walkable");
  }
  MAPS_ASSIGN_OR_RETURN(Model model, read(source));
  if (model.faces.empty()) return source.Refuse("nothing is walkable: the file has no faces");
  for (Vec3& vertex : model.vertices) vertex = Oriented(vertex, options);
  MeshDraft draft(source);
  if (model.lines_and_points > 0)
    draft.remarks().LeaveOut("lines and points", model.lines_and_points);
  MAPS_ASSIGN_OR_RETURN(const std::vector<std::uint8_t> terrains,
                        TerrainsOf(model, options.materials, draft));
  if (options.bake) {
    MAPS_RETURN_IF_ERROR(Bake(source, model, terrains, draft));
    return std::move(draft).Finish(format);
  }
  draft.remarks().Say("every polygon is walkable");
  for (size_t i = 0; i < model.faces.size(); ++i) {
    MAPS_RETURN_IF_ERROR(draft.AddPolygon(OutlineOf(model, model.faces[i]), terrains[i]));
  }
  return std::move(draft).Finish(format);
}

absl::StatusOr<ImportedMesh> ReadAnyMesh(Source& source) {
  if (LooksLikeTileSet(source.content())) {
    MAPS_RETURN_IF_ERROR(RefuseModelOptions(source, "Detour tile set"));
    return ReadTileSet(source);
  }
  if (LooksLikeGlb(source.content())) return ReadModel(source, "glTF", ReadGltf);
  MAPS_RETURN_IF_ERROR(source.DecodeAsText());
  if (LooksLikeObj(source.content())) return ReadModel(source, "OBJ", ReadObj);
  if (LooksLikeGltf(source.content())) return ReadModel(source, "glTF", ReadGltf);
  MAPS_RETURN_IF_ERROR(RefuseMeshOptions(source, "Wayline JSON"));
  return ReadMeshJson(source);
}

}  // namespace

Outline OutlineOf(const Model& model, Model::Face face) {
  Outline outline(face.size);
  for (size_t i = 0; i < face.size; ++i) outline[i] = model.vertices[model.corners[face.first + i]];
  return outline;
}

absl::Status RefuseMeshOptions(const Source& source, std::string_view format) {
  const MeshOptions& options = source.options().mesh;
  MAPS_RETURN_IF_ERROR(RefuseModelOptions(source, format));
  return RefuseGiven(source,
                     {{options.up.has_value(), "--up"}, {options.mirror.has_value(), "--mirror"}},
                     "OBJ, glTF and tile sets", format);
}

bool LooksLikeMesh(std::string_view bytes) {
  if (LooksLikeTileSet(bytes) || LooksLikeGlb(bytes)) return true;
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage).value_or("");
  return LooksLikeObj(text) || LooksLikeGltf(text) || LooksLikeMeshJson(text);
}

absl::StatusOr<ImportedMesh> ReadMeshByContent(Source& source) {
  if (const char axis = source.options().mesh.mirror.value_or('x'); axis != 'x' && axis != 'z') {
    return source.Refuse("--mirror must be x or z");
  }
  MAPS_RETURN_IF_ERROR(RefuseGridOptions(source, "a mesh"));
  MAPS_ASSIGN_OR_RETURN(ImportedMesh imported, ReadAnyMesh(source));
  ImportedMap holder{.map = {.legend = imported.mesh.legend}, .rule = imported.rule};
  MAPS_RETURN_IF_ERROR(ApplyOptions(source, holder));
  imported.mesh.legend = std::move(holder.map.legend);
  imported.rule = std::move(holder.rule);
  imported.mesh.join_height = source.options().mesh.join_height.value_or(imported.mesh.join_height);
  const absl::Status valid = Validate(imported.mesh);
  if (!valid.ok()) return source.Refuse(MessageOf(valid));
  return imported;
}

}  // namespace wayline::maps
