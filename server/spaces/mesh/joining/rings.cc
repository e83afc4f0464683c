#include "server/spaces/mesh/joining/rings.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"

namespace wayline::server::joining {
namespace {

bool RepeatsASite(std::span<const RingCorner> loop) {
  absl::InlinedVector<Site, 16> sites;
  for (const RingCorner& corner : loop) sites.push_back(corner.site);
  std::sort(sites.begin(), sites.end());
  return std::adjacent_find(sites.begin(), sites.end()) != sites.end();
}

}  // namespace

void Rings::Add(std::span<const RingCorner> corners, std::uint32_t origin) {
  corners_.insert(corners_.end(), corners.begin(), corners.end());
  ring_of_.resize(corners_.size(), size());
  first_.push_back(corners_.size());
  origins_.push_back(origin);
}

double WidthOf(std::span<const RingCorner> loop, std::span<const Point2> sites) {
  if (loop.size() < 3) return 0;
  const Point2 pivot = sites[loop.back().site];
  double twice_area = 0;
  double perimeter = 0;
  Point2 a;
  for (const RingCorner& corner : loop) {
    const Point2 b = sites[corner.site] - pivot;
    twice_area += Cross(a, b);
    perimeter += Distance(a, b);
    a = b;
  }
  return perimeter == 0 ? 0 : twice_area / perimeter;
}

void AddUntangled(std::span<const RingCorner> loop, std::uint32_t origin,
                  std::span<const Point2> sites, Rings& rings) {
  const auto add = [&](std::span<const RingCorner> part) {
    if (WidthOf(part, sites) > kMeshEpsilon) rings.Add(part, origin);
  };
  if (!RepeatsASite(loop)) return add(loop);

  Loop trail;
  absl::flat_hash_map<Site, std::size_t> places;
  for (const RingCorner& corner : loop) {
    const auto [found, is_new] = places.try_emplace(corner.site, trail.size());
    if (is_new) {
      trail.push_back(corner);
      continue;
    }
    const std::size_t place = found->second;
    trail[place].inserted = false;  // Both parts turn here.
    add(std::span(trail).subspan(place));
    for (; trail.size() > place + 1; trail.pop_back()) places.erase(trail.back().site);
  }
  add(trail);
}

}  // namespace wayline::server::joining
