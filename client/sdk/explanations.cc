#include "wayline/explanations.h"

#include <algorithm>
#include <cstdint>

#include "wayline/mesh_requests.h"
#include "wayline/requests.h"

namespace wayline {
namespace {

v1::Query& TurnIntoExplain(v1::Query& query) {
  v1::ExplainQuery explain;
  if (query.has_path()) explain.mutable_path()->Swap(query.mutable_path());
  if (query.has_mesh_path()) explain.mutable_mesh_path()->Swap(query.mutable_mesh_path());
  query.mutable_explain()->Swap(&explain);
  query.clear_seeker();
  return query;
}

}  // namespace

v1::Query& AddExplain(v1::Group& group, Cell start, std::span<const Cell> goals) {
  return TurnIntoExplain(AddPathToNearest(group, start, goals));
}

v1::Query& AddMeshExplain(v1::Group& group, Vector3 start, std::span<const Vector3> goals) {
  return TurnIntoExplain(AddMeshPathToNearest(group, start, goals));
}

v1::Query& AddExplainOf(v1::Group& group, const v1::Query& path_query) {
  return TurnIntoExplain(*group.add_queries() = path_query);
}

std::vector<Cell> RegionOf(const v1::ExplainAnswer& explanation) {
  std::vector<Cell> cells;
  for (const v1::CellMask& mask : explanation.region()) {
    const Rect rect = ToRect(mask.rect());
    const std::int64_t count =
        std::min<std::int64_t>(std::int64_t{rect.width} * rect.height, 8 * std::ssize(mask.bits()));
    for (std::int64_t i = 0; i < count; ++i) {
      if ((mask.bits()[i / 8] >> i % 8 & 1) == 0) continue;
      cells.push_back({rect.x + static_cast<int>(i % rect.width),
                       rect.y + static_cast<int>(i / rect.width), rect.floor});
    }
  }
  return cells;
}

std::vector<std::vector<Vector3>> MeshRegionOf(const v1::ExplainAnswer& explanation) {
  const std::vector<Vector3> corners = UnpackPoints(explanation.region_xyz());
  std::span rest = corners;
  std::vector<std::vector<Vector3>> polygons;
  for (const std::size_t count : explanation.region_corner_counts()) {
    if (count > rest.size()) break;  // A watch has cut the answer short.
    polygons.emplace_back(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count));
    rest = rest.subspan(count);
  }
  return polygons;
}

}  // namespace wayline
