#include "server/rpc/upload_body.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "server/rpc/map_convert.h"
#include "server/spaces/mesh/mesh_source.h"

namespace wayline::server {
namespace {

// Makes room for `size` items, by doubling but never past `most`.
template <typename T>
absl::Status GrowList(std::vector<T>& list, std::size_t size, std::size_t most,
                      const UploadBody::Charge& charge) {
  if (size <= list.capacity()) return absl::OkStatus();
  const std::size_t capacity = std::min(std::max(size, 2 * list.capacity()), most);
  absl::Status status = charge((capacity - list.capacity()) * sizeof(T));
  if (status.ok()) list.reserve(capacity);
  return status;
}

class GridUpload : public UploadBody {
 public:
  GridUpload(const v1::Layout& layout, Legend legend, Charge charge)
      : layout_(layout), legend_(std::move(legend)), charge_(std::move(charge)) {}

  static absl::Status Check(const v1::Layout& layout, const Catalog::Options& options) {
    if (layout.has_mesh()) {
      return absl::InvalidArgumentError("a layout with a `mesh` needs the topology TOPOLOGY_MESH");
    }
    const Floors floors = FloorsOf(layout);
    absl::Status status = floors.Check(options.max_map_side);
    if (!status.ok() || std::cmp_less_equal(floors.cells(), options.max_upload_bytes))
      return status;
    return absl::InvalidArgumentError(
        fmt::format("the map has {} cells, more than this server's limit of {} bytes for uploads",
                    floors.cells(), options.max_upload_bytes));
  }

  absl::Status Add(const v1::PutMapRequest& message) override {
    const std::string& more = message.cells();
    if (more.empty()) {
      return absl::InvalidArgumentError(
          "after its header, each message of an upload must hold cells or furnishings");
    }
    const std::size_t expected = floors_.cells();
    if (cells_.size() + more.size() > expected) {
      return absl::InvalidArgumentError(
          fmt::format("a {} has {} cells, but more came", floors_.DescribeMap(), expected));
    }
    absl::Status status = GrowList(cells_, cells_.size() + more.size(), expected, charge_);
    if (status.ok()) cells_.insert(cells_.end(), more.begin(), more.end());
    return status;
  }

  absl::StatusOr<MapInfo> Put(Catalog& catalog, std::string_view name,
                              PutOptions options) override {
    absl::StatusOr<ContentPtr> content =
        MapContent::Create(TopologyOf(layout_), floors_, std::move(legend_),
                           std::exchange(cells_, {}), FromProto(layout_.placement()));
    if (!content.ok()) return content.status();
    return catalog.Put(name, *std::move(content), options);
  }

 private:
  const v1::Layout& layout_;
  const Floors floors_ = FloorsOf(layout_);
  Legend legend_;
  const Charge charge_;
  std::vector<TerrainId> cells_;
};

class MeshUpload : public UploadBody {
 public:
  MeshUpload(const v1::MeshLayout& size, const Legend& legend, Charge charge)
      : size_(size), charge_(std::move(charge)), source_{legend.terrains(), size.join_height()} {}

  static absl::Status Check(const v1::Layout& layout, const Catalog::Options& options) {
    if (FloorsOf(layout) != Floors(0, 0) || FromProto(layout.placement()) != Placement()) {
      return absl::InvalidArgumentError("a mesh has no width, height, floors or placement");
    }
    const v1::MeshLayout& size = layout.mesh();
    absl::Status status =
        CheckMeshSize(size.vertices(), size.polygons(), size.corners(), size.detail_triangles());
    const std::size_t numbers =
        size.corners() + 3 * (std::size_t{size.polygons()} + size.detail_triangles());
    const std::size_t bytes = size.vertices() * sizeof(Point3) + numbers * sizeof(std::uint32_t);
    if (!status.ok() || bytes <= options.max_upload_bytes) return status;
    return absl::InvalidArgumentError(
        fmt::format("the mesh takes {} bytes, more than this server's limit of {} for uploads",
                    bytes, options.max_upload_bytes));
  }

  absl::Status Add(const v1::PutMapRequest& message) override {
    if (!message.has_mesh()) {
      return absl::InvalidArgumentError(
          "after its header, each message of a mesh's upload must hold a chunk or furnishings");
    }
    absl::Status status = AddCoordinates(message.mesh().vertices_xyz());
    for (const NumberList& list : NumberLists(message.mesh())) {
      if (status.ok()) status = AddNumbers(list);
    }
    return status;
  }

  absl::StatusOr<MapInfo> Put(Catalog& catalog, std::string_view name,
                              PutOptions options) override {
    if (coordinates_ != 3 * std::size_t{size_.vertices()}) {
      return Miscount("vertices_xyz", 3 * std::size_t{size_.vertices()}, coordinates_);
    }
    for (const NumberList& list : NumberLists(v1::MeshChunk::default_instance())) {
      const bool left_out = &list.held == &source_.detail_counts && list.held.empty();
      if (list.held.size() != list.expected && !left_out) {
        return Miscount(list.field, list.expected, list.held.size());
      }
    }
    return catalog.PutMesh(name, std::move(source_), std::move(options));
  }

 private:
  struct NumberList {
    std::string_view field;
    const google::protobuf::RepeatedField<std::uint32_t>& more;
    std::vector<std::uint32_t>& held;
    std::size_t expected;
  };

  static absl::Status Miscount(std::string_view field, std::size_t expected, std::size_t came) {
    return absl::InvalidArgumentError(fmt::format(
        "by the mesh's layout `{}` has {} numbers, but {} came", field, expected, came));
  }

  std::array<NumberList, 5> NumberLists(const v1::MeshChunk& chunk) {
    return {{{"corner_counts", chunk.corner_counts(), source_.corner_counts, size_.polygons()},
             {"corners", chunk.corners(), source_.corners, size_.corners()},
             {"terrains", chunk.terrains(), source_.terrains, size_.polygons()},
             {"detail_counts", chunk.detail_counts(), source_.detail_counts, size_.polygons()},
             {"detail_corners", chunk.detail_corners(), source_.detail_corners,
              3 * std::size_t{size_.detail_triangles()}}}};
  }

  absl::Status AddNumbers(const NumberList& list) {
    const std::size_t size = list.held.size() + list.more.size();
    if (size > list.expected) return Miscount(list.field, list.expected, size);
    absl::Status status = GrowList(list.held, size, list.expected, charge_);
    if (status.ok()) list.held.insert(list.held.end(), list.more.begin(), list.more.end());
    return status;
  }

  // A chunk may end within a vertex.
  absl::Status AddCoordinates(const google::protobuf::RepeatedField<double>& more) {
    constexpr std::array kAxes = {&Point3::x, &Point3::y, &Point3::z};
    const std::size_t count = coordinates_ + more.size();
    const std::size_t most = size_.vertices();
    if (count > 3 * most) return Miscount("vertices_xyz", 3 * most, count);
    absl::Status status = GrowList(source_.vertices, (count + 2) / 3, most, charge_);
    if (!status.ok()) return status;
    source_.vertices.resize((count + 2) / 3);
    for (const double value : more) {
      source_.vertices[coordinates_ / 3].*kAxes[coordinates_ % 3] = value;
      ++coordinates_;
    }
    return status;
  }

  const v1::MeshLayout& size_;
  const Charge charge_;
  MeshSource source_;
  std::size_t coordinates_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<UploadBody>> UploadBody::Create(const v1::Layout& layout,
                                                               const Catalog::Options& options,
                                                               Charge charge) {
  const bool mesh = TopologyOf(layout) == Topology::kMesh;
  const absl::Status fit = (mesh ? MeshUpload::Check : GridUpload::Check)(layout, options);
  if (!fit.ok()) return fit;
  absl::StatusOr<Legend> legend = LegendOf(layout);
  if (!legend.ok()) return legend.status();
  if (mesh) return std::make_unique<MeshUpload>(layout.mesh(), *legend, std::move(charge));
  return std::make_unique<GridUpload>(layout, *std::move(legend), std::move(charge));
}

}  // namespace wayline::server
