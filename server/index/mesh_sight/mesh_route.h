#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {

inline MeshSpot SpotOn(const MeshView& view, PolygonId polygon, Point2 point) {
  return {AtHeight(point, view.content().HeightAt(polygon, point)), polygon};
}

// Says that a link leads from the route's point of this index to the next.
struct MeshLinkUse {
  std::size_t index = 0;
  const MeshLink* link = nullptr;  // Lives as long as the view.
};

// Straight walks and links.
struct MeshRoute {
  void Clear() {
    points.clear();
    links.clear();
  }

  // Replaces the last point if the walk would go straight through it.
  void WalkTo(const MeshSpot& spot) {
    constexpr double kStraight = kMeshEpsilon / 10;
    const std::size_t walk_begins = links.empty() ? 0 : links.back().index + 1;
    while (points.size() > walk_begins + 1 &&
           DistanceToSegment(points.end()[-2].at(), spot.at(), points.back().at()) < kStraight) {
      points.pop_back();
    }
    if (points.empty() || points.back().at() != spot.at()) points.push_back(spot);
  }

  // Walks to the link, and takes it.
  void Take(const MeshHop& hop) {
    WalkTo(hop.from);
    links.push_back({points.size() - 1, hop.link});
    points.push_back(hop.to);
  }

  // The link that is the leg from the point of this index to the next, or null.
  const MeshLink* LinkAt(std::size_t index) const {
    const auto use = std::ranges::lower_bound(links, index, {}, &MeshLinkUse::index);
    return use != links.end() && use->index == index ? use->link : nullptr;
  }

  std::vector<MeshSpot> points;  // The start, each turn, both ends of each link, and the end.
  std::vector<MeshLinkUse> links;
};

// Where a route may begin or end. One position may make several, each in another polygon.
struct MeshEnd {
  MeshSpot spot;
  Point2 inside;  // See Floorplan::Inside.
  int index = 0;  // Of the position, among the query's starts or goals.
};

}  // namespace wayline::server
