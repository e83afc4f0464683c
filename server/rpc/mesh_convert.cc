#include "server/rpc/mesh_convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/rpc/convert.h"
#include "server/rpc/paging.h"

namespace wayline::server {
namespace {

void BoxToProto(const Box3& box, v1::Box& out) {
  ToProto(box.min, *out.mutable_min());
  ToProto(box.max, *out.mutable_max());
}

}  // namespace

absl::StatusOr<Change> MeshObstacleFromProto(const v1::MeshObstacle& obstacle) {
  if (const v1::Box& box = obstacle.box(); obstacle.has_box()) {
    return MeshObstacle{obstacle.name(), Box3{FromProto(box.min()), FromProto(box.max())}};
  }
  if (const v1::Cylinder& cylinder = obstacle.cylinder(); obstacle.has_cylinder()) {
    return MeshObstacle{obstacle.name(),
                        Cylinder{FromProto(cylinder.base()), cylinder.radius(), cylinder.height()}};
  }
  return absl::InvalidArgumentError(
      fmt::format("the obstacle '{:.128}' needs a box or a cylinder", obstacle.name()));
}

absl::StatusOr<Change> MeshLinkFromProto(const v1::MeshLink& link) {
  return MeshLink{.name = link.name(),
                  .from = FromProto(link.from()),
                  .to = FromProto(link.to()),
                  .cost = link.cost(),
                  .kind = link.kind(),
                  .two_way = link.two_way()};
}

void ToProto(const MeshLayout& layout, v1::MeshLayout& out) {
  out.set_vertices(layout.vertices);
  out.set_polygons(layout.polygons);
  out.set_corners(layout.corners);
  out.set_detail_triangles(layout.detail_triangles);
  out.set_join_height(layout.join_height);
  BoxToProto(layout.bounds, *out.mutable_bounds());
}

void ToProto(const MeshObstacle& obstacle, v1::MeshObstacle& out) {
  out.set_name(obstacle.name);
  if (const auto* box = std::get_if<Box3>(&obstacle.shape)) {
    BoxToProto(*box, *out.mutable_box());
    return;
  }
  const auto& cylinder = std::get<Cylinder>(obstacle.shape);
  ToProto(cylinder.base, *out.mutable_cylinder()->mutable_base());
  out.mutable_cylinder()->set_radius(cylinder.radius);
  out.mutable_cylinder()->set_height(cylinder.height);
}

void ToProto(const MeshLink& link, v1::MeshLink& out) {
  out.set_name(link.name);
  ToProto(link.from, *out.mutable_from());
  ToProto(link.to, *out.mutable_to());
  out.set_cost(link.cost);
  out.set_two_way(link.two_way);
  out.set_kind(link.kind);
}

bool ForEachChunk(const MeshSource& source, absl::FunctionRef<bool(v1::MeshChunk)> take) {
  v1::MeshChunk chunk;
  std::size_t bytes = 0;
  const auto make_room = [&](std::size_t more) {
    if ((bytes += more) <= kResponseBytes) return true;
    bytes = more;
    return take(std::exchange(chunk, {}));
  };
  for (const Point3 vertex : source.vertices) {
    if (!make_room(sizeof vertex)) return false;
    AppendPoint(vertex, *chunk.mutable_vertices_xyz());
  }
  // Each number is below 2^28, and so takes at most its own size.
  const auto add_all = [&](const std::vector<std::uint32_t>& numbers, auto add) {
    return std::ranges::all_of(numbers, [&](std::uint32_t number) {
      if (!make_room(sizeof number)) return false;
      (chunk.*add)(number);
      return true;
    });
  };
  return add_all(source.corner_counts, &v1::MeshChunk::add_corner_counts) &&
         add_all(source.corners, &v1::MeshChunk::add_corners) &&
         add_all(source.terrains, &v1::MeshChunk::add_terrains) &&
         add_all(source.detail_counts, &v1::MeshChunk::add_detail_counts) &&
         add_all(source.detail_corners, &v1::MeshChunk::add_detail_corners) &&
         take(std::move(chunk));
}

}  // namespace wayline::server
