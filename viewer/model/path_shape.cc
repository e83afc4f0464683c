#include "viewer/model/path_shape.h"

#include <cstddef>
#include <map>

namespace wayline::viewer {

PathShape PathShape::Of(std::span<const Point> points, const Links& links) {
  std::map<std::size_t, std::string> link_into;
  for (const v1::LinkUse& link : links) link_into[std::size_t{link.index()} + 1] = link.name();
  PathShape shape;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point point = points[i];
    // A route that a client sends need not name its links.
    const bool hops = i > 0 && (link_into.contains(i) || points[i].floor != points[i - 1].floor);
    if (hops) shape.hops.push_back({shape.walks.back().back(), point, link_into[i]});
    if (hops || i == 0) shape.walks.emplace_back();
    shape.walks.back().push_back(point);
  }
  return shape;
}

}  // namespace wayline::viewer
