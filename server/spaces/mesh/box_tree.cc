#include "server/spaces/mesh/box_tree.h"

#include <algorithm>
#include <tuple>

namespace wayline::server {

struct BoxTree::Centre {
  Point3 point;
  std::uint32_t item;
};

BoxTree::BoxTree(std::span<const Box3> boxes) {
  if (boxes.empty()) return;
  std::vector<Centre> centres;
  centres.reserve(boxes.size());
  for (const auto& [min, max] : boxes) {
    centres.push_back({{(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2},
                       static_cast<std::uint32_t>(centres.size())});
  }
  nodes_.reserve(2 * boxes.size() - 1);
  Add(centres, boxes);
}

void BoxTree::Add(std::span<Centre> centres, std::span<const Box3> boxes) {
  const std::size_t at = nodes_.size();
  nodes_.push_back(
      {kEmptyBox, static_cast<std::uint32_t>(2 * centres.size() - 1), centres[0].item});
  if (centres.size() == 1) {
    nodes_[at].box = boxes[centres[0].item];
    return;
  }
  Box3 spread = kEmptyBox;
  for (const Centre& centre : centres) Include(spread, centre.point);
  const auto extent = [&](double Point3::*axis) { return spread.max.*axis - spread.min.*axis; };
  double Point3::*widest = &Point3::x;
  for (double Point3::*axis : {&Point3::z, &Point3::y}) {
    if (extent(axis) > extent(widest)) widest = axis;
  }
  // No two items tie, so the tree is the same whichever library sorts them.
  const std::size_t half = centres.size() / 2;
  std::nth_element(centres.begin(), centres.begin() + half, centres.end(),
                   [&](const Centre& a, const Centre& b) {
                     return std::tie(a.point.*widest, a.item) < std::tie(b.point.*widest, b.item);
                   });
  for (const std::span<Centre> part : {centres.first(half), centres.subspan(half)}) {
    const std::size_t child = nodes_.size();
    Add(part, boxes);
    Include(nodes_[at].box, nodes_[child].box);
  }
}

double BoxTree::DistanceTo(std::uint32_t node, Point3 point) const {
  const auto& [min, max] = nodes_[node].box;
  return Distance3(point, {std::clamp(point.x, min.x, max.x), std::clamp(point.y, min.y, max.y),
                           std::clamp(point.z, min.z, max.z)});
}

}  // namespace wayline::server
