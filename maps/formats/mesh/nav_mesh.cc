#include "maps/formats/mesh/nav_mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

absl::Status ValidatePolygon(const NavMesh& mesh, size_t number) {
  const MeshPolygon& polygon = mesh.polygons[number];
  const auto refuse = [&](std::string_view fault) {
    return absl::InvalidArgumentError(fmt::format("polygon {} {}", number, fault));
  };
  if (polygon.corners.size() < 3) return refuse("has fewer than 3 corners");
  if (const size_t last = std::ranges::max(polygon.corners); last >= mesh.vertices.size()) {
    return refuse(fmt::format("uses vertex {}, but there are {}", last, mesh.vertices.size()));
  }
  if (polygon.terrain >= mesh.legend.size()) return refuse("has a terrain that the legend lacks");
  for (const Triangle& triangle : polygon.detail) {
    if (const size_t last = std::ranges::max(triangle); last >= mesh.detail_vertices.size()) {
      return refuse(fmt::format("uses detail vertex {}, but there are {}", last,
                                mesh.detail_vertices.size()));
    }
  }
  return absl::OkStatus();
}

// `what` is "link" or "obstacle".
absl::Status ValidateNamed(std::string_view what, const std::string& name, Vec3 first, Vec3 second,
                           std::set<std::string_view>& seen) {
  if (name.empty()) return absl::InvalidArgumentError(fmt::format("every {} needs a name", what));
  if (!seen.insert(name).second) {
    return absl::InvalidArgumentError(fmt::format("two {}s are named {}", what, Quoted(name)));
  }
  MAPS_RETURN_IF_ERROR(ValidatePosition(first));
  return ValidatePosition(second);
}

absl::Status ValidateFurnishings(const NavMesh& mesh) {
  if (mesh.links.size() > kMaxLinks) {
    return absl::InvalidArgumentError(fmt::format("past the limit of {} links", kMaxLinks));
  }
  std::set<std::string_view> names;
  for (const MeshLink& link : mesh.links) {
    MAPS_RETURN_IF_ERROR(ValidateNamed("link", link.name, link.from, link.to, names));
    if (!(link.cost >= 0 && link.cost <= kMaxLinkCost)) {
      return absl::InvalidArgumentError(
          fmt::format("the cost of the link {} is {}, but must be 0 to {}", Quoted(link.name),
                      link.cost, kMaxLinkCost));
    }
  }
  names.clear();
  for (const auto& [name, shape, min, max] : mesh.obstacles) {
    MAPS_RETURN_IF_ERROR(ValidateNamed("obstacle", name, min, max, names));
    if (min.x >= max.x || min.y > max.y || min.z >= max.z) {
      return absl::InvalidArgumentError(fmt::format("the obstacle {} is empty", Quoted(name)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidatePosition(Vec3 position) {
  for (const double coordinate : {position.x, position.y, position.z}) {
    if (std::abs(coordinate) <= kMaxCoordinate) continue;
    return absl::InvalidArgumentError(fmt::format(
        "the position {},{},{} is {}", position.x, position.y, position.z,
        std::isfinite(coordinate) ? fmt::format("past the limit of {:.0f}", kMaxCoordinate)
                                  : "not finite"));
  }
  return absl::OkStatus();
}

absl::Status Validate(const NavMesh& mesh) {
  if (mesh.polygons.empty() || mesh.polygons.size() > kMaxPolygons) {
    return absl::InvalidArgumentError(
        fmt::format("a mesh has 1 to {} polygons, not {}", kMaxPolygons, mesh.polygons.size()));
  }
  if (!(mesh.join_height >= 0 && mesh.join_height <= kMaxCoordinate)) {
    return absl::InvalidArgumentError(
        fmt::format("the join height is {}, but must be 0 or more", mesh.join_height));
  }
  MAPS_RETURN_IF_ERROR(ValidateLegend(mesh.legend));
  for (const Vec3 vertex : mesh.vertices) MAPS_RETURN_IF_ERROR(ValidatePosition(vertex));
  for (const Vec3 vertex : mesh.detail_vertices) MAPS_RETURN_IF_ERROR(ValidatePosition(vertex));
  for (size_t i = 0; i < mesh.polygons.size(); ++i) MAPS_RETURN_IF_ERROR(ValidatePolygon(mesh, i));
  return ValidateFurnishings(mesh);
}

}  // namespace wayline::maps
