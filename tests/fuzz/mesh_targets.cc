#include <map>
#include <vector>

#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/mesh/write_mesh.h"
#include "maps/formats/read.h"
#include "maps/formats/text.h"
#include "tests/fuzz/targets.h"

namespace wayline::fuzz {
namespace {

struct MeshReader {
  bool (*recognises)(std::string_view);
  std::vector<maps::MeshOptions> options;  // Each input is read with one of these.
};

const std::map<std::string_view, MeshReader>& MeshReaders() {
  // Baking is left out: its time follows the level's area, which a few bytes can make vast.
  static const std::vector<maps::MeshOptions> kModels = {
      {.walkable = true},
      {.walkable = true, .up = maps::MeshOptions::Up::kZ, .mirror = 'x', .materials = true}};
  const auto is_gltf = [](std::string_view bytes) {
    return maps::LooksLikeGlb(bytes) || maps::LooksLikeGltf(bytes);
  };
  static const std::map<std::string_view, MeshReader> kReaders = {
      {"gltf", {is_gltf, kModels}},
      {"mesh_json", {maps::LooksLikeMeshJson, {{}}}},
      {"obj", {maps::LooksLikeObj, kModels}},
      {"tile_set", {maps::LooksLikeTileSet, {{}}}},
  };
  return kReaders;
}

}  // namespace

bool IsMeshReader(std::string_view reader) { return MeshReaders().contains(reader); }

void FuzzMeshReader(std::string_view reader, std::string_view input) {
  const auto& [recognises, options] = MeshReaders().at(reader);
  if (!recognises(input)) return;
  const auto imported =
      maps::ReadMesh(input, "input", {.mesh = options[input.size() % options.size()]});
  if (!imported.ok()) {
    return Require(maps::MessageOf(imported.status()).starts_with("input:"),
                   "a refusal names the file");
  }
  const auto json = maps::EncodeMesh(imported->mesh, maps::MeshFormat::kJson);
  Require(json.ok(), "a mesh that was read is valid");
  const auto again = maps::ReadMesh(*json, "again");
  Require(again.ok() && again->mesh == imported->mesh, "our JSON is lossless");
}

}  // namespace wayline::fuzz
