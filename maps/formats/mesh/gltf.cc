// The triangles of a glTF scene, each where its node puts it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "maps/formats/mesh/byte_reader.h"
#include "maps/formats/mesh/gltf_document.h"
#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

// Where a node's axes and origin lie in the space of its parent.
struct Pose {
  std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin;

  Vec3 Turned(Vec3 v) const {
    const auto& [x, y, z] = axes;
    return {x.x * v.x + y.x * v.y + z.x * v.z, x.y * v.x + y.y * v.y + z.y * v.z,
            x.z * v.x + y.z * v.y + z.z * v.z};
  }
  Vec3 Placed(Vec3 v) const {
    v = Turned(v);
    return {v.x + origin.x, v.y + origin.y, v.z + origin.z};
  }
  Pose Holding(const Pose& child) const {
    return {{Turned(child.axes[0]), Turned(child.axes[1]), Turned(child.axes[2])},
            Placed(child.origin)};
  }
  bool Mirrors() const {
    const auto& [x, y, z] = axes;
    return x.x * (y.y * z.z - y.z * z.y) + x.y * (y.z * z.x - y.x * z.z) +
               x.z * (y.x * z.y - y.y * z.x) <
           0;
  }
};

std::optional<Pose> PoseOf(const tinygltf::Node& node) {
  const auto is_absent_or = [](const auto& list, size_t size) {
    return list.empty() || list.size() == size;
  };
  if (!is_absent_or(node.matrix, 16) || !is_absent_or(node.rotation, 4) ||
      !is_absent_or(node.scale, 3) || !is_absent_or(node.translation, 3)) {
    return std::nullopt;
  }
  const auto triple = [](const std::vector<double>& list, int first) {
    return Vec3{list[first], list[first + 1], list[first + 2]};
  };
  if (const std::vector<double>& columns = node.matrix; !columns.empty()) {
    return Pose{{triple(columns, 0), triple(columns, 4), triple(columns, 8)}, triple(columns, 12)};
  }
  Pose pose;
  if (!node.translation.empty()) pose.origin = triple(node.translation, 0);
  if (!node.rotation.empty()) {
    const auto [x, y, z] = triple(node.rotation, 0);
    const double w = node.rotation[3];
    pose.axes = {{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                  {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                  {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}}};
  }
  if (node.scale.empty()) return pose;
  const auto [x, y, z] = triple(node.scale, 0);
  return pose.Holding({.axes = {{{x, 0, 0}, {0, y, 0}, {0, 0, z}}}});
}

class SceneReader {
 public:
  SceneReader(const Source& source, const tinygltf::Model& document)
      : source_(source), document_(document) {}

  absl::StatusOr<Model> Read() && {
    for (const tinygltf::Material& material : document_.materials) {
      model_.materials.push_back(material.name.empty()
                                     ? fmt::format("material-{}", model_.materials.size())
                                     : material.name);
    }
    MAPS_ASSIGN_OR_RETURN(const auto* scene,
                          Find(document_.scenes, std::max(document_.defaultScene, 0), "scene"));
    std::vector<std::pair<int, Pose>> waiting;
    for (const int node : scene->nodes) waiting.emplace_back(node, Pose());
    std::vector<bool> seen(document_.nodes.size());
    for (size_t next = 0; next < waiting.size(); ++next) {
      const auto [number, parent] = waiting[next];
      MAPS_ASSIGN_OR_RETURN(const auto* node, Find(document_.nodes, number, "node"));
      if (seen[number]) return source_.Refuse(fmt::format("node {} is in the scene twice", number));
      seen[number] = true;
      const std::optional<Pose> own = PoseOf(*node);
      if (!own)
        return source_.Refuse(fmt::format("node {} has a transform of the wrong size", number));
      const Pose pose = parent.Holding(*own);
      for (const int child : node->children) waiting.emplace_back(child, pose);
      if (node->mesh < 0) continue;
      MAPS_ASSIGN_OR_RETURN(const auto* mesh, Find(document_.meshes, node->mesh, "mesh"));
      for (const auto& primitive : mesh->primitives) MAPS_RETURN_IF_ERROR(Add(primitive, pose));
    }
    return std::move(model_);
  }

 private:
  // An accessor's elements, all of which lie within their buffer.
  struct Elements {
    ByteReader bytes;
    size_t count;
    size_t stride;
    int component;
  };

  template <typename Part>
  absl::StatusOr<const Part*> Find(const std::vector<Part>& parts, int number,
                                   std::string_view what) const {
    if (number >= 0 && number < std::ssize(parts)) return &parts[number];
    return source_.Refuse(
        fmt::format("{} {} is used, but there are {}", what, number, parts.size()));
  }

  absl::StatusOr<Elements> ElementsOf(int number, int type, std::initializer_list<int> components) {
    MAPS_ASSIGN_OR_RETURN(const auto* accessor, Find(document_.accessors, number, "accessor"));
    if (accessor->sparse.isSparse || accessor->type != type ||
        std::ranges::count(components, accessor->componentType) == 0) {
      return source_.Refuse(fmt::format("accessor {} is sparse, or of the wrong type", number));
    }
    MAPS_ASSIGN_OR_RETURN(const auto* view,
                          Find(document_.bufferViews, accessor->bufferView, "buffer view"));
    MAPS_ASSIGN_OR_RETURN(const auto* buffer, Find(document_.buffers, view->buffer, "buffer"));
    const ByteReader whole(
        {reinterpret_cast<const char*>(buffer->data.data()), buffer->data.size()});
    const ByteReader bytes =
        whole.At(view->byteOffset).TakePart(view->byteLength).At(accessor->byteOffset);
    const size_t size = tinygltf::GetComponentSizeInBytes(accessor->componentType) *
                        tinygltf::GetNumComponentsInType(type);
    const size_t stride = std::max(view->byteStride, size);
    if (accessor->count == 0 || bytes.left() < size ||
        accessor->count - 1 > (bytes.left() - size) / stride) {
      return source_.Refuse(fmt::format("accessor {} reaches past the end of its buffer", number));
    }
    return Elements{bytes, accessor->count, stride, accessor->componentType};
  }

  // Every node's use of a mesh counts, and is counted before it is allocated.
  absl::Status Count(size_t more) {
    counted_ += more;
    if (counted_ <= kMaxModelCorners) return absl::OkStatus();
    return source_.Refuse(
        fmt::format("past the limit of {} vertices and corners", kMaxModelCorners));
  }

  absl::StatusOr<std::vector<std::uint32_t>> IndicesOf(const tinygltf::Primitive& primitive,
                                                       size_t vertices) {
    std::vector<std::uint32_t> indices;
    if (primitive.indices < 0) {
      indices.resize(vertices);
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    MAPS_ASSIGN_OR_RETURN(const Elements list, ElementsOf(primitive.indices, TINYGLTF_TYPE_SCALAR,
                                                          {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE,
                                                           TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                                                           TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT}));
    const int size = tinygltf::GetComponentSizeInBytes(list.component);
    for (size_t i = 0; i < std::min(list.count, kMaxModelCorners); ++i) {
      ByteReader bytes = list.bytes.At(i * list.stride);
      indices.push_back(size == 1   ? bytes.Take<std::uint8_t>()
                        : size == 2 ? bytes.Take<std::uint16_t>()
                                    : bytes.Take<std::uint32_t>());
      if (indices.back() < vertices) continue;
      return source_.Refuse(
          fmt::format("a face uses vertex {}, but there are {}", indices.back(), vertices));
    }
    return indices;
  }

  absl::Status Add(const tinygltf::Primitive& primitive, const Pose& pose) {
    const int mode = primitive.mode;
    const auto positions = primitive.attributes.find("POSITION");
    if (mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) {
      ++model_.lines_and_points;
      return Count(1);
    }
    if (primitive.material >= 0) {
      MAPS_RETURN_IF_ERROR(Find(document_.materials, primitive.material, "material").status());
    }
    MAPS_ASSIGN_OR_RETURN(const Elements list, ElementsOf(positions->second, TINYGLTF_TYPE_VEC3,
                                                          {TINYGLTF_COMPONENT_TYPE_FLOAT}));
    MAPS_RETURN_IF_ERROR(Count(list.count));
    const std::uint32_t base = model_.vertices.size();
    for (size_t i = 0; i < list.count; ++i) {
      ByteReader bytes = list.bytes.At(i * list.stride);
      const Vec3 vertex =
          pose.Placed({bytes.Take<float>(), bytes.Take<float>(), bytes.Take<float>()});
      if (const absl::Status valid = ValidatePosition(vertex); !valid.ok()) {
        return source_.Refuse(MessageOf(valid));
      }
      model_.vertices.push_back(vertex);
    }
    MAPS_ASSIGN_OR_RETURN(const auto indices, IndicesOf(primitive, list.count));
    const size_t step = mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    if (mode > TINYGLTF_MODE_TRIANGLE_FAN || indices.size() % step != 0) {
      return source_.Refuse(
          fmt::format("{} corners in mode {} are no triangles", indices.size(), mode));
    }
    MAPS_RETURN_IF_ERROR(Count(indices.size() * 3 / step));
    for (size_t i = 0; i + 2 < indices.size(); i += step) {
      Triangle triangle = {indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], indices[i + 1],
                           indices[i + 2]};
      const bool runs_backward = mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1;
      if (runs_backward != pose.Mirrors()) std::ranges::reverse(triangle);
      model_.faces.push_back(
          {static_cast<std::uint32_t>(model_.corners.size()), 3, primitive.material});
      for (const std::uint32_t corner : triangle) model_.corners.push_back(base + corner);
    }
    return absl::OkStatus();
  }

  const Source& source_;
  const tinygltf::Model& document_;
  Model model_;
  size_t counted_ = 0;
};

}  // namespace

absl::StatusOr<Model> ReadGltf(const Source& source) {
  MAPS_ASSIGN_OR_RETURN(const tinygltf::Model document, LoadGltfDocument(source));
  return SceneReader(source, document).Read();
}

}  // namespace wayline::maps
