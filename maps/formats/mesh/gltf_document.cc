#include "maps/formats/mesh/gltf_document.h"

#include <fmt/format.h>

#include "maps/formats/json/json.h"
#include "maps/formats/mesh/byte_reader.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

// The name under which the library asks for a .glb file's own buffer.
constexpr std::string_view kOwnBuffer = "<binary chunk>";

struct GltfParts {
  std::string_view json;
  std::string_view binary;
};

absl::StatusOr<GltfParts> SplitGlb(const Source& source) {
  ByteReader file = ByteReader(source.content()).At(4);
  if (const auto version = file.Take<std::uint32_t>(); version != 2) {
    return source.Refuse(fmt::format("this is glTF {}; export version 2", version));
  }
  const auto length = file.Take<std::uint32_t>();
  GltfParts parts;
  while (file.left() > 0) {
    const auto size = file.Take<std::uint32_t>();
    const std::string_view type = file.TakeBytes(4);
    const std::string_view chunk = file.TakeBytes(size);
    if (type == "JSON") parts.json = chunk;
    if (type.starts_with("BIN")) parts.binary = chunk;
  }
  if (file.ran_out() || length != source.content().size()) {
    return source.Refuse(fmt::format("the file is cut or damaged: it has {} bytes, and says {}",
                                     source.content().size(), length));
  }
  return parts;
}

absl::Status RefuseGeometryExtensions(const Source& source, const Json& root) {
  JsonFields fields(source);
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    for (const Json& name : fields.Array(root, list)) {
      if (name.is_string() && IsOneOf(name.get_ref<const std::string&>(),
                                      {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                       "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"})) {
        fields.Fail(DescribeJson(name) + " is not read; export without compression or instancing");
      }
    }
  }
  return fields.status();
}

// Serves the library's files through the source, which bounds them.
struct GltfFiles {
  const Source& source;
  std::string_view own_buffer;
  absl::Status failure;

  static bool Read(std::vector<unsigned char>* bytes, std::string* /*error*/,
                   const std::string& path, void* self) {
    auto& [source, own_buffer, failure] = *static_cast<GltfFiles*>(self);
    if (path == kOwnBuffer) {
      bytes->assign(own_buffer.begin(), own_buffer.end());
      return true;
    }
    const absl::StatusOr<Source> file = source.OpenCompanion("buffer", path);
    if (file.ok()) bytes->assign(file->content().begin(), file->content().end());
    failure.Update(file.status());
    return file.ok();
  }

  tinygltf::FsCallbacks Callbacks() {
    return {.FileExists = [](const std::string&, void*) { return true; },
            .ExpandFilePath = [](const std::string& path, void*) { return path; },
            .ReadWholeFile = Read,
            .user_data = this};
  }
};

}  // namespace

bool LooksLikeGlb(std::string_view bytes) {
  return bytes.starts_with("glTF") && bytes.size() >= 8 && bytes[7] == '\0';
}

bool LooksLikeGltf(std::string_view text) {
  return LooksLikeJson(text) && HasJsonKey(text, "asset", "{") && HasJsonKey(text, "nodes", "[");
}

absl::StatusOr<tinygltf::Model> LoadGltfDocument(const Source& source) {
  GltfParts parts{.json = source.content()};
  if (LooksLikeGlb(source.content())) {
    MAPS_ASSIGN_OR_RETURN(parts, SplitGlb(source));
  }
  MAPS_ASSIGN_OR_RETURN(Json root, ParseJson(source.Part(std::string(parts.json))));
  MAPS_RETURN_IF_ERROR(RefuseGeometryExtensions(source, root));
  for (const char* key : {"images", "textures", "samplers", "animations", "skins", "cameras"}) {
    root.erase(key);
  }
  GltfFiles files{source, parts.binary};
  if (const Json* buffers = FindField(root, "buffers");
      buffers != nullptr && buffers->is_array() && !buffers->empty() && !parts.binary.empty()) {
    JsonFields fields(source);
    files.own_buffer =
        parts.binary.substr(0, fields.Int((*buffers)[0], "byteLength"));  // Unpadded.
    MAPS_RETURN_IF_ERROR(fields.status());
    root["buffers"][0].emplace("uri", kOwnBuffer);
  }

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(files.Callbacks());
  tinygltf::Model document;
  std::string error;
  std::string warning;
  const std::string text = root.dump();
  bool loaded = false;
  try {
    loaded = loader.LoadASCIIFromString(&document, &error, &warning, text.data(), text.size(), "");
  } catch (const std::exception& exception) {
    error = exception.what();
  }
  MAPS_RETURN_IF_ERROR(files.failure);
  // The library goes on without a primitive that it cannot read, so any complaint is a refusal.
  if (!loaded || !error.empty()) return source.Refuse("not valid glTF: " + Quoted(Trim(error)));
  return document;
}

}  // namespace wayline::maps
