#include "maps/formats/mesh/off_mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

struct Landing {
  Vec3 wanted;
  double radius = 0;
  std::optional<Vec3> found;
  double distance = std::numeric_limits<double>::infinity();
};

double DistanceBetween(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

// `by_x` is in order of the wanted x, so each polygon looks only at those beside it.
void Land(const NavMesh& mesh, const std::vector<Landing*>& by_x, double widest) {
  Outline corners;
  for (const MeshPolygon& polygon : mesh.polygons) {
    corners.clear();
    for (const std::uint32_t corner : polygon.corners) corners.push_back(mesh.vertices[corner]);
    const auto [left, right] = std::ranges::minmax(corners, {}, &Vec3::x);
    double low = std::ranges::min(corners, {}, &Vec3::y).y;
    double high = std::ranges::max(corners, {}, &Vec3::y).y;
    for (const Triangle& triangle : polygon.detail) {
      for (const std::uint32_t corner : triangle) {
        low = std::min(low, mesh.detail_vertices[corner].y);
        high = std::max(high, mesh.detail_vertices[corner].y);
      }
    }
    auto next = std::ranges::lower_bound(by_x, left.x - widest, {},
                                         [](const Landing* end) { return end->wanted.x; });
    for (; next != by_x.end() && (*next)->wanted.x <= right.x + widest; ++next) {
      Landing& end = **next;
      Vec3 nearest = NearestFromAbove(corners, end.wanted);
      if (DistanceBetween(nearest, end.wanted) > end.radius) continue;
      nearest.y = std::clamp(nearest.y, low, high);
      const double distance = DistanceBetween(nearest, end.wanted);
      if (std::abs(nearest.y - end.wanted.y) > mesh.join_height || distance >= end.distance)
        continue;
      end.found = nearest;
      end.distance = distance;
    }
  }
}

}  // namespace

void AddAsLinks(std::span<const OffMeshConnection> connections, MeshDraft& draft) {
  if (connections.empty()) return;
  std::vector<Landing> landings;
  for (const OffMeshConnection& connection : connections) {
    for (const Vec3 end : connection.ends) landings.push_back({end, connection.radius});
  }
  std::vector<Landing*> by_x(landings.size());
  std::ranges::transform(landings, by_x.begin(), [](Landing& end) { return &end; });
  std::ranges::sort(by_x, {}, [](const Landing* end) { return end->wanted.x; });
  Land(draft.mesh(), by_x, std::ranges::max(landings, {}, &Landing::radius).radius);

  UniqueNames names;
  for (size_t i = 0; i < connections.size(); ++i) {
    const std::optional<Vec3>& from = landings[2 * i].found;
    const std::optional<Vec3>& to = landings[2 * i + 1].found;
    if (!from || !to) {
      draft.remarks().LeaveOut("off-mesh connections with an end off the mesh");
      continue;
    }
    draft.remarks().Say("off-mesh connections are links that cost their length");
    draft.mesh().links.push_back(
        {.name = names.Take(fmt::format("link-{}", connections[i].user_id)),
         .from = *from,
         .to = *to,
         .cost = std::min(DistanceBetween(*from, *to), kMaxLinkCost),
         .two_way = connections[i].two_way,
         .kind = fmt::format("area-{}", connections[i].area)});
  }
}

}  // namespace wayline::maps
